#pragma once

#include <complex>
#include <vector>

#include "reference/fft/roots.hpp"

namespace fftarena::reference {

/// The DFT as its definition has it, in O(N^2). The faster references are tested against it.
inline std::vector<std::complex<long double>> direct_sum(
    const Lengths& lengths, int sign, const std::vector<std::complex<long double>>& x) {
  const Size points = product(lengths);
  std::vector<std::complex<long double>> roots(points);
  for (Size power = 0; power < points; ++power) {
    roots[power] = unit_root(Wide{sign} * power, points);
  }
  std::vector<std::complex<long double>> y(points);
  for (Size k = 0; k < points; ++k) {
    for (Size j = 0; j < points; ++j) {
      // The sum over the axes of j k / n, in units of 1 / points.
      Size power = 0;
      Size stride = points;
      for (const Size n : lengths) {
        stride /= n;
        power += (j / stride % n) * (k / stride % n) % n * (points / n);
      }
      y[k] += times(x[j], roots[power % points]);
    }
  }
  return y;
}

}  // namespace fftarena::reference
