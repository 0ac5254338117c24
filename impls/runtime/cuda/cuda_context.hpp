#pragma once

#include <fftarena/runtime/context.hpp>
#include <fftarena/runtime/cuda.hpp>

namespace fftarena::kernels {

/// Of the current device.
Size free_device_bytes();

/// The clock of a CUDA context, for a plan that works on more streams than the caller's.
cuda::PhaseTimer& phase_timer(Context& context);

}  // namespace fftarena::kernels
