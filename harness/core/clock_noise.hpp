#pragma once

#include <algorithm>
#include <cmath>

namespace fftarena {

/// How two runs' times differ on a quiet machine, which neither run's samples show. These are
/// standard deviations of the logarithm of their ratio.
struct ClockNoise {
  double relative;
  double seconds;

  [[nodiscard]] double of(double time) const { return std::hypot(relative, seconds / time); }
};

inline constexpr ClockNoise device_clock_noise{.relative = 0.01, .seconds = 500e-9};
inline constexpr ClockNoise host_clock_noise{.relative = 0.03, .seconds = 20e-9};

/// An upper bound on the host's time to queue a few launches.
inline constexpr double usual_queue_seconds = 100e-6;

/// A device's clock leaves the host's queuing out. But a loop of executions goes no faster than the
/// host queues them, so a gate on speed has to count it once it is the slower of the two.
inline double paced_by_queuing(double seconds, double queue_seconds) {
  return std::max(seconds, queue_seconds - usual_queue_seconds);
}

}  // namespace fftarena
