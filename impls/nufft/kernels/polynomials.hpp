#pragma once

#include "impls/nufft/kernels/pipeline.hpp"
#include "impls/nufft/kernels/tiled/widths.hpp"

namespace fftarena::kernels::nufft {

/// A kernel in Horner's form, for code that is unrolled over `Width` cells. A narrower kernel has
/// zeros at the end.
template <class Real, int Width>
class Polynomials {
 public:
  explicit Polynomials(const Kernel& kernel) : is_symmetric_(kernel.width == Width) {
    const auto fitted = fit_polynomials(kernel, terms);
    for (int cell = 0; cell < kernel.width; ++cell) {
      for (int power = 0; power < terms; ++power) {
        coefficients_[power][cell] = static_cast<Real>(fitted[cell][power]);
      }
    }
  }

  /// The weights of a footprint with this offset.
  [[nodiscard]] FFTARENA_HOST_DEVICE FFTARENA_INLINE Array<Real, Width> weights(Real offset) const {
    return evaluate<true>(2 * offset - 1);
  }

  /// The same, for a CUDA kernel that is short of registers. If the loop were unrolled in f64, the
  /// compiler would keep all the coefficients in registers from one point to the next.
  [[nodiscard]] FFTARENA_HOST_DEVICE FFTARENA_INLINE Array<Real, Width> lean_weights(
      Real offset) const {
    return evaluate<sizeof(Real) == 4>(2 * offset - 1);
  }

 private:
  static constexpr int terms = horner_terms(Width);
  using Half = Array<Real, (Width + 1) / 2>;
  /// Whether a narrower kernel gets this width.
  static constexpr bool may_be_padded = compiled_width(Width - 1, sizeof(Real)) == Width;

  template <bool Unrolls, int Count, class Visit>
  FFTARENA_HOST_DEVICE FFTARENA_INLINE static void count_down(const Visit& visit) {
    // NOLINTNEXTLINE(bugprone-branch-clone): they differ on a device
    if constexpr (Unrolls) {
      FFTARENA_UNROLL
      for (int i = Count - 1; i >= 0; --i) {
        visit(i);
      }
    } else {
      FFTARENA_LOOP
      for (int i = Count - 1; i >= 0; --i) {
        visit(i);
      }
    }
  }

  /// Cell j's polynomial at z is that of cell Width - 1 - j at -z, so the two share their even and
  /// odd parts. That does not hold for a narrower kernel.
  template <bool Unrolls>
  [[nodiscard]] FFTARENA_HOST_DEVICE FFTARENA_INLINE Array<Real, Width> evaluate(Real z) const {
    Array<Real, Width> sums{};
    if (may_be_padded && !is_symmetric_) {
      count_down<Unrolls, terms>([&](int power) { step(sums, z, coefficients_[power]); });
      return sums;
    }
    Array<Half, 2> parts{};
    count_down<Unrolls, (terms + 1) / 2>([&](int power) {
      step(parts[0], z * z, coefficients_[2 * power]);
      step(parts[1], z * z, coefficients_[2 * power + 1]);
    });
    FFTARENA_UNROLL
    for (int cell = 0; cell < (Width + 1) / 2; ++cell) {
      sums[Width - 1 - cell] = parts[0][cell] - z * parts[1][cell];
      sums[cell] = parts[0][cell] + z * parts[1][cell];
    }
    return sums;
  }

  template <int Count>
  FFTARENA_HOST_DEVICE FFTARENA_INLINE static void step(Array<Real, Count>& sums, Real z,
                                                        const Array<Real, Width>& coefficients) {
    FFTARENA_SIMD
    for (int cell = 0; cell < Count; ++cell) {
      sums[cell] = sums[cell] * z + coefficients[cell];
    }
  }

  Array<Array<Real, Width>, terms + terms % 2> coefficients_{};
  bool is_symmetric_;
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
