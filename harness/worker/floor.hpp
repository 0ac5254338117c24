#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fftarena/device.hpp>

namespace fftarena {

/// An upper estimate of what the host's caches hold.
Size max_host_cache_bytes();

/// The least time for a candidate's work, at this machine's ceilings.
///
/// Memory bandwidth is steady, so it is measured once, when the run starts. The PCIe link is shared
/// with other devices, and its rate drifts by a third within a minute. So the link is measured
/// again between the rounds, on as many bytes as the work moves. Drift then affects the floor and
/// the samples alike.
class Floor {
 public:
  Floor() = default;
  /// `ceilings` are by device, and under "host".
  Floor(Numbers work, const std::map<std::string, Numbers>& ceilings, const std::string& device);

  /// After a round of `samples` executions.
  void read_link(Device& device, int samples);

  /// The rates that the work uses: for the link, the medians of the readings.
  [[nodiscard]] Numbers rates() const;
  /// Empty where a rate is unknown.
  [[nodiscard]] std::optional<double> seconds() const;

  /// Why no run on this many threads can take so few seconds, even from caches; empty if one can.
  [[nodiscard]] std::optional<std::string> objection(double measured_seconds, int threads) const;

 private:
  Numbers work_;
  Numbers at_start_;
  std::map<std::string, std::vector<double>> readings_;
};

}  // namespace fftarena
