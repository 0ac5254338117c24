#pragma once

// Strided copies between pinned host memory and the device. The axes go from the source's strides
// to the target's.

#include <cuda_runtime_api.h>

#include <vector>

#include "impls/fft/kernels/transform.hpp"

namespace fftarena::kernels::fft::decomposed {

/// Whether the device does such a copy well by itself. If not, it is faster to send the chunk in
/// one piece, and let the host gather or scatter it.
bool uploads_well(const std::vector<Axis>& axes, Size element_bytes);
bool downloads_well(const std::vector<Axis>& axes, Size element_bytes);

void queue_upload(std::byte* to, const std::byte* from, const std::vector<Axis>& axes,
                  Size element_bytes, cudaStream_t stream);
/// A download, or a copy within the device.
void queue_copy(std::byte* to, const std::byte* from, const std::vector<Axis>& axes,
                Size element_bytes, cudaStream_t stream);

}  // namespace fftarena::kernels::fft::decomposed
