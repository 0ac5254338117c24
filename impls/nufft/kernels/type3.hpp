#pragma once

// Type 3 spreads its sources on a grid, and evaluates that grid at the targets as a type 2 whose
// modes are in FFT order. Phase factors before and after account for the centres of both sets.

#include <cmath>

#include "impls/nufft/kernels/fold.hpp"
#include "impls/nufft/kernels/kernel.hpp"

namespace fftarena::kernels::nufft {

/// exp(i a b), with the product's rounding error put back.
FFTARENA_HOST_DEVICE inline Complex<double> unit_phase(double a, double b) {
  const double angle = a * b;
  const double rest = std::fma(a, b, -angle);
  return Complex<double>{std::cos(angle), std::sin(angle)} *
         Complex<double>{std::cos(rest), std::sin(rest)};
}

struct Type3Axis {
  /// Of the grid that the sources are spread on.
  Size length = 0;
  /// From a source to that grid, and from a target to the type 2's fine grid.
  Fold source = {};
  Fold target = {};

  /// A strength is multiplied by this before spreading.
  [[nodiscard]] FFTARENA_HOST_DEVICE Complex<double> source_factor(double x, int sign) const {
    return unit_phase(sign * target.centre, x);
  }

  /// The type 2's result is multiplied by this.
  [[nodiscard]] FFTARENA_HOST_DEVICE Complex<double> target_factor(
      double q, int sign, const KernelTransform& transform) const {
    const double v = 2 * std::numbers::pi * target.periods(q);
    return unit_phase(sign * source.centre, q) * unit_phase(-sign * source.centre, target.centre) *
           (1 / transform(v));
  }
};

/// The factors of the sources or of the targets: the products of those of the axes.
struct Type3Factors {
  bool of_targets;
  int rank;
  int sign;
  Array<Type3Axis, max_axes> axes;
  PointSet points;
  KernelTransform transform;

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Complex<Real> at(int point) const {
    Complex<double> factor{1, 0};
    for (int axis = 0; axis < rank; ++axis) {
      const double x = points.at<Real>(axis, point);
      factor = factor * (of_targets ? axes[axis].target_factor(x, sign, transform)
                                    : axes[axis].source_factor(x, sign));
    }
    return {static_cast<Real>(factor.re), static_cast<Real>(factor.im)};
  }
};

/// Throws Unsupported if the grid would be too long, or a phase would overflow.
Type3Axis type3_axis(Extent sources, Extent targets, int width);

}  // namespace fftarena::kernels::nufft
