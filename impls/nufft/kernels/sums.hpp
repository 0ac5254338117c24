#pragma once

// Repeated points give sums of equal terms, whose rounding errors do not cancel. The relative error
// of n such terms is about n u / 5, with u = 2^-24 or 2^-53, where random terms give sqrt(n) u. A
// bin with too many points for the tolerance is called crowded, and is summed in stages.

#include <algorithm>
#include <cmath>

#include "impls/nufft/kernels/pipeline.hpp"

namespace fftarena::kernels::nufft {

/// The maximum number of terms in a plain sum. In f32 its error can reach about the tolerance. In
/// f64 it gets a quarter of that, since deconvolution magnifies the rounding of wide kernels.
inline int max_sum_terms(const Gridding& gridding) {
  const double terms =
      gridding.tolerance * (gridding.precision == Precision::f32 ? 1.024e8 : 1.28e16);
  // A grid of less than twice the modes magnifies it more.
  const double gain = gridding.kernel.sigma < 2
                          ? deconvolution_range(gridding.kernel) /
                                deconvolution_range(bessel_kernel(gridding.kernel.width, 2))
                          : 1;
  return static_cast<int>(std::clamp<double>(
      std::round(terms / std::pow(gain, gridding.lengths.size())), 1, INT32_MAX));
}

/// A step of Kahan's sum, whose error does not grow with the number of terms. `excess` is what
/// rounding has added to `sum`, and starts as zero.
template <class Real>
FFTARENA_HOST_DEVICE FFTARENA_INLINE void add_compensated(Real& sum, Real& excess, Real term) {
  const Real corrected = term - excess;
  const Real next = sum + corrected;
  excess = (next - sum) - corrected;
  sum = next;
}

}  // namespace fftarena::kernels::nufft
