#pragma once

// For CUDA variants: the runtime's status checks, streams and events, on the harness's device.

#include <fftarena/device.hpp>
#include <fftarena/phases.hpp>
#include <fftarena/runtime/cuda.hpp>

namespace fftarena::cuda {

inline cudaStream_t stream_of(const Device& device) {
  return static_cast<cudaStream_t>(device.stream());
}

class PhaseClock : public PhaseTimer {
 public:
  using PhaseTimer::PhaseTimer;

  /// Times the phases that `work` starts on this clock, which afterwards only names them again.
  template <class Work>
  [[nodiscard]] Numbers time(Device& device, Work&& work) {
    device.hold(phase_head_start);
    *this = PhaseClock(stream_of(device));
    work();
    return std::exchange(*this, {}).seconds();
  }
};

}  // namespace fftarena::cuda
