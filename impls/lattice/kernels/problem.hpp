#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <fftarena/runtime/precision.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::lattice {

/// The lengths along z, y and x.
using Lengths = std::array<Size, 3>;

inline constexpr int max_order = 5;

/// An fftarena_lattice_problem that has been checked.
struct Problem {
  Precision precision;
  Lengths grid;
  std::array<double, 3> spacing;
  int order;
  int upsample;

  /// The number of harmonics along one axis.
  [[nodiscard]] int side() const { return 2 * order + 1; }
  [[nodiscard]] int harmonics() const { return side() * side() * side(); }

  [[nodiscard]] Lengths fine_grid() const {
    return {grid[0] * upsample, grid[1] * upsample, grid[2] * upsample};
  }
  [[nodiscard]] Size coarse_count() const { return grid[0] * grid[1] * grid[2]; }
  [[nodiscard]] Size fine_count() const { return coarse_count() * upsample * upsample * upsample; }
  [[nodiscard]] Size real_bytes() const { return precision_traits(precision).real_bytes; }
  [[nodiscard]] Size coarse_bytes() const { return coarse_count() * real_bytes(); }

  [[nodiscard]] double min_spacing() const { return std::ranges::min(spacing); }
  [[nodiscard]] double extent(int axis) const {
    return spacing[axis] * static_cast<double>(grid[axis] - 1);
  }
  [[nodiscard]] double max_extent() const { return std::max({extent(0), extent(1), extent(2)}); }

  /// The solve's rounding error grows in proportion to each of these two measures of the box.
  [[nodiscard]] double slenderness() const {
    return max_extent() / min_spacing() / std::sqrt(static_cast<double>(coarse_count()));
  }
  [[nodiscard]] double aspect_ratio() const {
    return max_extent() / std::min({extent(0), extent(1), extent(2)});
  }
};

}  // namespace fftarena::kernels::lattice
