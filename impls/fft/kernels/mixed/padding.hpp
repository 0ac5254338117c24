#pragma once

#include <vector>

#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::fft::mixed {

/// The digit that a round transforms, or `none` if it copies or mirrors, and the digits that its
/// threads run through, fastest first.
struct Sweep {
  static constexpr int none = -1;

  int digit = none;
  std::vector<int> lanes = {};
};

/// Strides in shared memory for digits of these lengths, fastest first, and then the whole size.
/// They are padded against bank conflicts by multiples of `unit`, as far as `max_elements` allows.
/// `banks` elements fill all the banks.
std::vector<Size> padded_strides(const std::vector<Size>& lengths, const std::vector<Sweep>& sweeps,
                                 int banks, int unit, Size max_elements);

}  // namespace fftarena::kernels::fft::mixed
