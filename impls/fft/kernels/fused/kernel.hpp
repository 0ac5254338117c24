#pragma once

#include <fftarena/runtime/cuda.hpp>

#include "impls/fft/kernels/fused/code.hpp"

namespace fftarena::kernels::fft::fused {

struct Blocks {
  int count;
  int threads;
  Size shared_bytes;
};

/// There is one for each precision and direction.
template <class Real, int Sign>
void start_kernel(const LaunchCode& code, Blocks blocks, cudaStream_t stream);

}  // namespace fftarena::kernels::fft::fused
