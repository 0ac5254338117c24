#pragma once

#include <functional>

#include <fftarena/runtime/cuda.hpp>

#include "impls/fft/kernels/mixed/launch_code.hpp"

namespace fftarena::kernels::fft::mixed {

/// If it `follows` another launch of the same execution, its blocks may start before that has
/// ended.
using Kernel = std::function<void(const Arguments&, Size block_count, bool follows, cudaStream_t)>;

/// Compiles them for the current device, all at once, or finds them on disk. The emulation has its
/// own definition.
std::vector<Kernel> load_kernels(const std::vector<const LaunchCode*>& codes);

/// The machine code for a compute capability such as 90. It needs no device.
std::string compile_kernel(const LaunchCode& code, int capability);

}  // namespace fftarena::kernels::fft::mixed
