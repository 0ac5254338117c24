#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <fftarena/precision.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::lattice {

/// Of z, y and x. Arrays are dense, and x is their fastest axis.
using Lengths = std::array<Size, 3>;

inline constexpr int least_nodes = 4;
inline constexpr int most_nodes = 8192;
inline constexpr int highest_order = 5;
inline constexpr int most_upsampling = 8;

/// The mask is 1 where v is this close to the iso value.
inline constexpr double wall = 0.1;

/// No phase has to be more accurate than one of this many radians.
inline constexpr double least_phase = 1e-9;

constexpr Size node_count(const Lengths& lengths) {
  return lengths[0] * lengths[1] * lengths[2];
}

/// What a variant has to compute. Where its wave vectors and cell came from is the suite's
/// business.
struct Problem {
  Precision precision = Precision::f32;
  /// The coarse grid, which has 2^30 nodes at most.
  Lengths grid = {};
  std::array<double, 3> spacing = {1, 1, 1};
  /// The unit cell's samples: at least `side()` on each axis.
  Lengths cell = {};
  int order = 2;
  int upsample = 2;
  double iso = 0.5;
  /// What v = 0 and v = 1 become.
  std::array<double, 2> range = {0, 1};

  /// The harmonics along one axis.
  [[nodiscard]] int side() const { return 2 * order + 1; }
  [[nodiscard]] int harmonics() const { return side() * side() * side(); }

  [[nodiscard]] Lengths fine_grid() const {
    return {grid[0] * upsample, grid[1] * upsample, grid[2] * upsample};
  }
  [[nodiscard]] Size coarse_count() const { return node_count(grid); }
  [[nodiscard]] Size fine_count() const { return node_count(fine_grid()); }

  /// From the first coarse node to the last.
  [[nodiscard]] double extent(int axis) const {
    return spacing[axis] * static_cast<double>(grid[axis] - 1);
  }
  [[nodiscard]] double longest_extent() const {
    return std::max({extent(0), extent(1), extent(2)});
  }
  [[nodiscard]] double least_spacing() const { return std::ranges::min(spacing); }
  /// The rounding error of the normal equations grows in proportion to it. A cube's is below 1.
  [[nodiscard]] double slenderness() const {
    return longest_extent() / least_spacing() / std::sqrt(static_cast<double>(coarse_count()));
  }

  [[nodiscard]] Size real_bytes() const { return precision == Precision::f32 ? 4 : 8; }
  [[nodiscard]] Size coarse_bytes() const { return coarse_count() * real_bytes(); }
  /// All of `Buffers`.
  [[nodiscard]] Size array_bytes() const {
    return 12 * coarse_bytes() + fine_count() * (6 * real_bytes() + 1);
  }
};

}  // namespace fftarena::lattice
