#pragma once

#include <vector>

#include <fftarena/runtime/layout.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::fft {

using strided::prime_factors;

/// The lengths from `first` to `last` with no prime factor above `largest`, which is at most 13. In
/// ascending order.
std::vector<Size> smooth_lengths(Size first, Size last, Size largest);

/// The primes from `first` to `last`, in ascending order. It takes a bit for each number between.
std::vector<Size> prime_lengths(Size first, Size last);

}  // namespace fftarena::fft
