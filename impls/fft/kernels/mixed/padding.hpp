#pragma once

#include <vector>

#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::fft::mixed {

/// Strides in shared memory for digits of these lengths, fastest first. They are padded against
/// bank conflicts as far as `max_elements` allows. Each of `lanes` lists the digits that one
/// round's threads run through, fastest first. `banks` elements fill all the banks.
std::vector<Size> padded_strides(const std::vector<Size>& lengths,
                                 const std::vector<std::vector<int>>& lanes, int banks,
                                 Size max_elements);

}  // namespace fftarena::kernels::fft::mixed
