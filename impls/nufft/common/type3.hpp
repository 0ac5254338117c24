#pragma once

// Type 3 spreads its sources on a grid, and evaluates that grid at the targets as a type 2 whose
// modes are in FFT order. This is the geometry of one axis. The factors of the axes multiply.

#include <cmath>

#include <fftarena/nufft/problem.hpp>

#include "impls/nufft/common/fold.hpp"
#include "impls/nufft/common/kernel.hpp"

namespace fftarena::nufft {

/// exp(i a b), with the product's rounding error put back.
FFTARENA_HOST_DEVICE inline Complex<double> unit_phase(double a, double b) {
  const double angle = a * b;
  const double rest = std::fma(a, b, -angle);
  return Complex<double>{std::cos(angle), std::sin(angle)} *
         Complex<double>{std::cos(rest), std::sin(rest)};
}

/// The least and the greatest coordinate.
struct Interval {
  double low = 0;
  double high = 0;
};

struct Type3Axis {
  /// Of the grid that the sources are spread on.
  Size length = 0;
  /// From a source to that grid, and from a target to the type 2's fine grid.
  Fold source = {};
  Fold target = {};

  /// What a strength is multiplied by before spreading.
  [[nodiscard]] FFTARENA_HOST_DEVICE Complex<double> source_factor(double x, int sign) const {
    return unit_phase(sign * target.centre, x);
  }

  /// What the type 2's result is multiplied by.
  [[nodiscard]] FFTARENA_HOST_DEVICE Complex<double> target_factor(
      double q, int sign, const KernelTransform& transform) const {
    const double v = 2 * std::numbers::pi * target.periods(q);
    return unit_phase(sign * source.centre, q) * unit_phase(-sign * source.centre, target.centre) *
           (1 / transform(v));
  }
};

/// The factors of the sources or of the targets, over all axes.
struct Type3Factors {
  bool of_targets;
  int rank;
  int sign;
  Array<Type3Axis, most_axes> axes;
  Array<const void*, most_axes> coordinates;
  KernelTransform transform;

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Complex<Real> at(Size point) const {
    Complex<double> factor{1, 0};
    for (int axis = 0; axis < rank; ++axis) {
      const double x = static_cast<const Real*>(coordinates[axis])[point];
      factor = factor * (of_targets ? axes[axis].target_factor(x, sign, transform)
                                    : axes[axis].source_factor(x, sign));
    }
    return {static_cast<Real>(factor.re), static_cast<Real>(factor.im)};
  }
};

/// Throws std::runtime_error if the grid would be longer than our variants take.
Type3Axis type3_axis(Interval sources, Interval targets, int width);

}  // namespace fftarena::nufft
