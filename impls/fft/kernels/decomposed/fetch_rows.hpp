#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::fft::decomposed {

/// All in bytes, and multiples of 8. It holds fewer than 2^31 elements.
struct RowStack {
  Size rows = 1;
  Size row_bytes = 0;
  Size from_pitch = 0;
  Size to_pitch = 0;
};

/// Uploads from pinned host memory with a kernel, in place of a copy engine.
void fetch_rows(std::byte* to, const std::byte* from, const RowStack& stack, cudaStream_t stream);

}  // namespace fftarena::kernels::fft::decomposed
