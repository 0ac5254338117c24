#pragma once

// From a coordinate to the cells that it touches. It is all in double precision, with the product
// by 1 / 2 pi in twice that, so no digit of a coordinate is lost, however many periods away it is.

#include <cmath>

#include <fftarena/host_device.hpp>

namespace fftarena::nufft {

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

/// Maps a coordinate to (x - centre) (scale + scale_rest) periods of a grid. The default is that
/// of radians.
struct Fold {
  double centre = 0;
  double scale = 0x1.45f306dc9c883p-3;
  double scale_rest = -0x1.6b01ec5417056p-57;

  /// In [-1/2, 1/2], give or take 2^-12.
  [[nodiscard]] FFTARENA_HOST_DEVICE double periods(double coordinate) const {
    const double x = coordinate - centre;
    const double whole = std::rint(x * scale);
    // Only radians reach so far: any other fold is made to fit its points.
    if (std::fabs(whole) > 0x1p40) {
      return principal_angle(x) * scale;
    }
    return std::fma(x, scale_rest, std::fma(x, scale, -whole));
  }

  /// The grid must be at least twice as long as the kernel is wide.
  [[nodiscard]] FFTARENA_HOST_DEVICE Footprint footprint(double coordinate, int length,
                                                         int width) const {
    // Explicitly fused, so that every caller rounds alike, and finds the same cell.
    const double edge = std::fma(periods(coordinate), static_cast<double>(length), -0.5 * width);
    const double first = std::ceil(edge);
    const int cell = static_cast<int>(first);
    return {cell < 0 ? cell + length : cell, first - edge};
  }
};

}  // namespace fftarena::nufft
