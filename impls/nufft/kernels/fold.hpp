#pragma once

// Folding maps a coordinate to the grid cells that it touches. It works in double precision, with
// 1 / 2 pi as the sum of two doubles, so a coordinate loses no digit however large it is.

#include <cmath>

#include <fftarena/runtime/host_device.hpp>

#include "impls/nufft/kernels/problem.hpp"

namespace fftarena::kernels::nufft {

/// A point touches the w cells from `first`, modulo the grid's length. Cell `first + j` gets the
/// weight psi(offset + j - w/2).
struct Footprint {
  /// In [0, length).
  int first;
  /// In [0, 1].
  double offset;
};

/// The C library reduces arguments of any size exactly. It is slow, and kept out of line.
FFTARENA_HOST_DEVICE __attribute__((noinline)) inline double principal_angle(double radians) {
  return std::atan2(std::sin(radians), std::cos(radians));
}

/// Maps a coordinate to (x - centre) (scale + scale_rest) periods. The default is radians.
struct Fold {
  double centre = 0;
  double scale = 0x1.45f306dc9c883p-3;
  double scale_rest = -0x1.6b01ec5417056p-57;

  /// In [-1/2, 1/2], give or take 2^-12.
  [[nodiscard]] FFTARENA_HOST_DEVICE double periods(double coordinate) const {
    const double x = coordinate - centre;
    const double whole = std::rint(x * scale);
    // Only radians can be this large, since type 3 scales its points into one period.
    if (std::fabs(whole) > 0x1p40) {
      return principal_angle(x) * scale;
    }
    return std::fma(x, scale_rest, std::fma(x, scale, -whole));
  }

  /// The coordinate must be finite, and the grid at least twice as long as the kernel is wide.
  [[nodiscard]] FFTARENA_HOST_DEVICE Footprint footprint(double coordinate, int length,
                                                         int width) const {
    // An explicit FMA, so that every caller rounds the same way and finds the same cell.
    const double edge = std::fma(periods(coordinate), static_cast<double>(length), -0.5 * width);
    const double first = std::ceil(edge);
    const int cell = static_cast<int>(first);
    return {cell < 0 ? cell + length : cell, first - edge};
  }
};

/// The range of some coordinates. It is valid only if all of them are finite.
struct Extent {
  double low = 0;
  double high = 0;
  int first_non_finite = INT32_MAX;
};

FFTARENA_HOST_DEVICE inline Extent hull(Extent a, Extent b) {
  return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high,
          a.first_non_finite < b.first_non_finite ? a.first_non_finite : b.first_non_finite};
}

/// The caller's coordinates. With a stride in bytes, an address costs no more than a dense one.
struct PointSet {
  Array<const void*, max_axes> coordinates{};
  int count = 0;
  int stride_bytes = 0;

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Real at(int axis, int point) const {
    return *reinterpret_cast<const Real*>(static_cast<const char*>(coordinates[axis]) +
                                          Size{point} * stride_bytes);
  }

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Extent extent_of(int axis, int point) const {
    const Real x = at<Real>(axis, point);
    return {x, x, std::isfinite(x) ? INT32_MAX : point};
  }
};

}  // namespace fftarena::kernels::nufft
