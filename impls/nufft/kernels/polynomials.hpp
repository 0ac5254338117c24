#pragma once

#include "impls/nufft/kernels/pipeline.hpp"
#include "impls/nufft/kernels/tiled/widths.hpp"

namespace fftarena::kernels::nufft {

/// A kernel in Horner's form, for code that is unrolled over `Width` cells. A narrower kernel has
/// zeros at the end.
template <class Real, int Width>
class Polynomials {
 public:
  explicit Polynomials(const Kernel& kernel) {
    const auto fitted = fit_polynomials(kernel, terms);
    for (int cell = 0; cell < kernel.width; ++cell) {
      for (int power = 0; power < terms; ++power) {
        coefficients_[power][cell] = static_cast<Real>(fitted[cell][power]);
      }
    }
  }

  /// The weights of a footprint with this offset.
  [[nodiscard]] FFTARENA_HOST_DEVICE FFTARENA_INLINE Array<Real, Width> weights(Real offset) const {
    Array<Real, Width> sums = coefficients_[terms - 1];
    FFTARENA_UNROLL
    for (int power = terms - 2; power >= 0; --power) {
      step(sums, 2 * offset - 1, power);
    }
    return sums;
  }

  /// The same, for a CUDA kernel that is short of registers. If the loop were unrolled in f64, the
  /// compiler would keep all the coefficients in registers from one point to the next.
  [[nodiscard]] FFTARENA_HOST_DEVICE FFTARENA_INLINE Array<Real, Width> lean_weights(
      Real offset) const {
    if constexpr (sizeof(Real) == 4) {
      return weights(offset);
    } else {
      Array<Real, Width> sums{};
      FFTARENA_LOOP
      for (int power = terms - 1; power >= 0; --power) {
        step(sums, 2 * offset - 1, power);
      }
      return sums;
    }
  }

 private:
  static constexpr int terms = horner_terms(Width);

  FFTARENA_HOST_DEVICE FFTARENA_INLINE void step(Array<Real, Width>& sums, Real z,
                                                 int power) const {
    FFTARENA_SIMD
    for (int cell = 0; cell < Width; ++cell) {
      sums[cell] = sums[cell] * z + coefficients_[power][cell];
    }
  }

  Array<Array<Real, Width>, terms> coefficients_{};
};

/// Calls `function.template operator()<Real, compiled_width(width)>()`.
template <class Real = float, int Width = 4, class Function>
decltype(auto) with_real_and_width(const Gridding& gridding, const Function& function) {
  if constexpr (sizeof(Real) == 4 && Width == 4) {
    if (gridding.precision == Precision::f64) {
      return with_real_and_width<double>(gridding, function);
    }
  }
  if constexpr (Width < max_compiled_width(sizeof(Real))) {
    if (gridding.kernel.width > Width) {
      return with_real_and_width<Real, compiled_width(Width + 1, sizeof(Real))>(gridding, function);
    }
  }
  return function.template operator()<Real, Width>();
}

}  // namespace fftarena::kernels::nufft
