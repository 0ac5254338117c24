#include "harness/cuda/throttle.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <fftarena/runtime/shared_library.hpp>

namespace fftarena::cuda {
namespace {

// NVML's numbers.
constexpr int sm_clock = 1;
constexpr unsigned long long power_cap = 0x4;
constexpr unsigned long long hardware_slowdown = 0x8;
constexpr unsigned long long driver_heat = 0x20;
constexpr unsigned long long hardware_heat = 0x40;
constexpr unsigned long long power_brake = 0x80;

/// The first three also show on GPUs that run steadily, so they count only with a lower clock.
constexpr double min_steady_share = 0.9;

}  // namespace

ThrottleWatch::ThrottleWatch(const std::string& bus_id, const char* library) {
  try {
    const SharedLibrary nvml(library);
    // The second is its name before driver 535.
    const char* reasons = "nvmlDeviceGetCurrentClocksEventReasons";
    read_reasons_ = nvml.function<ReadReasons>(
        nvml.find(reasons) != nullptr ? reasons : "nvmlDeviceGetCurrentClocksThrottleReasons");
    read_clock_ = nvml.function<ReadClock>("nvmlDeviceGetClockInfo");
    auto* find_gpu = nvml.function<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
    if (nvml.function<int()>("nvmlInit_v2")() != 0 || find_gpu(bus_id.c_str(), &gpu_) != 0) {
      gpu_ = nullptr;
    }
  } catch (const std::runtime_error&) {
    gpu_ = nullptr;
  }
}

std::optional<std::string> ThrottleWatch::read() {
  unsigned long long reasons = 0;
  unsigned clock = 0;
  if (gpu_ == nullptr || read_reasons_(gpu_, &reasons) != 0 ||
      read_clock_(gpu_, sm_clock, &clock) != 0) {
    return std::nullopt;
  }
  max_clock_ = std::max(max_clock_, clock);
  const unsigned last_clock = std::exchange(last_clock_, clock);
  const bool has_fallen = clock < min_steady_share * max_clock_;
  if ((reasons & hardware_heat) != 0 || ((reasons & driver_heat) != 0 && has_fallen)) {
    return fmt::format("the GPU was too hot, and throttled to {} MHz", clock);
  }
  if ((reasons & power_brake) != 0 || ((reasons & hardware_slowdown) != 0 && has_fallen)) {
    return fmt::format("the GPU's power supply throttled it to {} MHz", clock);
  }
  // Heavy work has a lower clock than light work at any time, which is the GPU's true speed.
  if ((reasons & power_cap) != 0 && clock < min_steady_share * last_clock) {
    return fmt::format("the GPU's power limit throttled it from {} to {} MHz", last_clock, clock);
  }
  return std::nullopt;
}

}  // namespace fftarena::cuda
