#pragma once

#include <atomic>
#include <functional>

#include <fftarena/device.hpp>

namespace fftarena {

/// Whether the driver's count of free memory moves while this process does nothing, for longer than
/// a measurement of `seconds` took.
bool is_device_shared(const Device& device, double seconds);

/// The most memory that a variant holds, over the stretches in which its code runs. What the
/// referee allocates between them does not count.
class MemoryWatch {
 public:
  /// `device` may be null.
  explicit MemoryWatch(Device* device);

  /// Runs `work`, which must wait for the device, and counts what it takes and keeps.
  void observe(const std::function<void()>& work);

  /// The same, while a thread polls the driver for allocations that are gone when `work` returns.
  /// That disturbs timing.
  void observe_closely(const std::function<void()>& work);

  /// From now on, it goes by DeviceMemory alone.
  void distrust_driver() { is_shared_ = true; }

  /// Resident memory, less the pages of files such as libraries.
  [[nodiscard]] Size host_bytes() const { return host_peak_; }
  /// Through DeviceMemory: exact.
  [[nodiscard]] Size declared_device_bytes() const { return declared_peak_; }
  /// As the driver sees it: in whole pages, with kernel code, and with other processes' changes.
  [[nodiscard]] Size device_bytes() const;

 private:
  /// `min_free` is what a poller has seen of the device, and is read after the work.
  void observe(const std::function<void()>& work, const std::atomic<Size>& min_free);

  Device* device_;
  Size host_held_ = 0;
  Size host_peak_ = 0;
  Size declared_held_ = 0;
  Size declared_peak_ = 0;
  Size driver_held_ = 0;
  Size driver_peak_ = 0;
  bool is_shared_ = false;
};

}  // namespace fftarena
