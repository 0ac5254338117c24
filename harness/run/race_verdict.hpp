#pragma once

// From the pairs of a race to its verdict. Noise on a shared machine is slow drift, bursts, and a
// bias of each process from its memory layout. A pair's ratio cancels the first, the median of a
// restart's ratios resists the second, and the interval comes from the spread between restarts.

#include <optional>
#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace fftarena {

/// The times of two legs that were run one right after the other.
struct TimePair {
  double base;
  double next;
  bool is_disturbed;
};

struct Restart {
  /// One or more.
  std::vector<TimePair> pairs;
  /// If nothing else ran, a build whose threads waited for cores has caused that itself.
  bool is_otherwise_idle = false;
  bool is_timed_by_device = false;
  /// What disturbed the device, if anything.
  std::string trouble = {};
};

class RaceTally {
 public:
  /// No verdict comes from fewer restarts.
  static constexpr int min_restarts = 5;

  /// `threshold` is the ratio from which a slowdown counts. The command has so many `races`.
  RaceTally(double threshold, std::size_t races) : threshold_(threshold), races_(races) {}

  void add(const Restart& restart);

  [[nodiscard]] int restarts() const { return restarts_; }
  /// Whether most restarts were unusable: threads waited for cores, or the device was disturbed.
  [[nodiscard]] bool is_too_noisy() const;
  [[nodiscard]] bool has_met_trouble() const { return !trouble_.empty(); }
  /// "slower", "faster", "unchanged", or "inconclusive" while the interval holds the threshold.
  [[nodiscard]] std::string verdict() const;

  /// After at least one restart. `against` is the base build's label.
  [[nodiscard]] RaceResult result(const std::string& against) const;

 private:
  struct Figures {
    /// For each restart, the median of the pairs' logarithmic ratios.
    std::vector<double> logs;
    std::vector<double> base_seconds;
    std::size_t pairs = 0;

    void add(const std::vector<TimePair>& some);
  };

  [[nodiscard]] std::optional<std::pair<double, double>> interval() const;

  double threshold_;
  std::size_t races_;
  int restarts_ = 0;
  std::string trouble_;
  Figures usable_;
  Figures all_;
};

}  // namespace fftarena
