#pragma once

#include <cuda_runtime_api.h>

#include <vector>

#include <fftarena/fft/problem.hpp>

namespace fftarena::fft::decomposed {

/// Whether the copy engines do this strided copy well. If not, a gather on the host is faster.
bool suits_copy_engine(const std::vector<Axis>& axes, Size element_bytes);

/// Queues a strided copy between pinned host memory and the device, as two-dimensional copies.
void copy_over_link(std::byte* to, const std::byte* from, const std::vector<Axis>& axes,
                    Size element_bytes, cudaStream_t stream);

}  // namespace fftarena::fft::decomposed
