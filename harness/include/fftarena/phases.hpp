#pragma once

#include <fftarena/device.hpp>
#include <fftarena/runtime/clock.hpp>

namespace fftarena {

/// The seconds for which a stream is held before phases are timed. The host queues the kernels
/// meanwhile, so that no phase counts the time that it takes to launch one.
inline constexpr double phase_head_start = 200e-6;

/// `device` is null for the host, here and below.
inline void wait_for(Device* device) {
  if (device != nullptr) {
    device->synchronize();
  }
}

/// By the host's clock, from an idle device to an idle device.
template <class Work>
double wall_seconds(Device* device, Work&& work) {
  wait_for(device);
  const Stopwatch watch;
  work();
  wait_for(device);
  return watch.seconds();
}

}  // namespace fftarena
