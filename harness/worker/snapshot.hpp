#pragma once

#include <cstdint>
#include <vector>

#include "harness/worker/arrays.hpp"

namespace fftarena {

/// Some words from all over the outputs, as they stood when an execution ended. Reading so few
/// takes about a microsecond, so work that goes on after that moment shows as a change.
class Snapshot {
 public:
  /// `device` is that of the arrays.
  Snapshot(const std::vector<ArraySpec>& specs, Device* device);

  /// Of the host's side. With `transferred_only`, of the outputs that `end_to_end` has brought
  /// there.
  void take_on_host(const Arrays& arrays, bool transferred_only = false);
  /// Queued on the stream of a device that has arithmetic.
  void take_on_device(const Arrays& arrays);
  void forget() { is_taken_ = false; }

  [[nodiscard]] bool is_taken() const { return is_taken_; }

  /// Whether the outputs, where the variant has them, are different now.
  [[nodiscard]] bool has_changed(const Arrays& arrays);

 private:
  using Words = std::vector<std::uint32_t>;

  /// Writes the samples of each output, one after another.
  void sample(const Arrays& arrays, bool on_device, std::uint32_t* to) const;
  [[nodiscard]] std::uint32_t* device_words(int half) const;

  Device* device_;
  Words taken_;
  Words now_;
  /// Room for both.
  DeviceMemory on_device_;
  bool is_taken_ = false;
  bool is_on_device_ = false;
  bool transferred_only_ = false;
};

}  // namespace fftarena
