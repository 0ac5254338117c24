#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <fftarena/precision.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::lattice {

/// The lengths along z, y and x. Arrays are dense, and x is their fastest axis.
using Lengths = std::array<Size, 3>;

/// The limits on the nodes along one axis of the coarse grid.
inline constexpr int min_nodes = 4;
inline constexpr int max_nodes = 8192;

inline constexpr int max_order = 5;
inline constexpr int max_upsample = 8;

/// The default of `Problem::band`, and the only one for a variant without that capability.
inline constexpr double wall = 0.1;

/// A phase's error is measured against its largest value, or this many radians if that is more.
inline constexpr double min_phase = 1e-9;

/// The names that these had in 0.1.0.
inline constexpr int least_nodes = min_nodes;
inline constexpr int most_nodes = max_nodes;
inline constexpr int highest_order = max_order;
inline constexpr int most_upsampling = max_upsample;
inline constexpr double least_phase = min_phase;

constexpr Size node_count(const Lengths& lengths) {
  return lengths[0] * lengths[1] * lengths[2];
}

/// What a variant has to compute. It does not say how the wave vectors and the cell were made.
struct Problem {
  Precision precision = Precision::f32;
  /// The coarse grid, which has 2^30 nodes at most.
  Lengths grid = {};
  std::array<double, 3> spacing = {1, 1, 1};
  /// The numbers of the unit cell's samples: at least `side()` on each axis.
  Lengths cell = {};
  int order = 2;
  int upsample = 2;
  double iso = 0.5;
  /// The values of `Buffers::ranged` where v is 0 and where it is 1.
  std::array<double, 2> range = {0, 1};
  /// The mask is 1 where the normalised field v is within this distance of `iso`.
  double band = wall;

  /// The number of harmonics along one axis.
  [[nodiscard]] int side() const { return 2 * order + 1; }
  [[nodiscard]] int harmonics() const { return side() * side() * side(); }

  [[nodiscard]] Lengths fine_grid() const {
    return {grid[0] * upsample, grid[1] * upsample, grid[2] * upsample};
  }
  [[nodiscard]] Size coarse_count() const { return node_count(grid); }
  [[nodiscard]] Size fine_count() const { return node_count(fine_grid()); }

  /// The distance from an axis's first coarse node to its last.
  [[nodiscard]] double extent(int axis) const {
    return spacing[axis] * static_cast<double>(grid[axis] - 1);
  }
  [[nodiscard]] double longest_extent() const {
    return std::max({extent(0), extent(1), extent(2)});
  }
  [[nodiscard]] double min_spacing() const { return std::ranges::min(spacing); }
  /// Its name in 0.1.0.
  [[nodiscard]] double least_spacing() const { return min_spacing(); }
  /// The solve's rounding error grows in proportion to this measure. It is below 1 for a cube.
  [[nodiscard]] double slenderness() const {
    return longest_extent() / min_spacing() / std::sqrt(static_cast<double>(coarse_count()));
  }

  [[nodiscard]] Size real_bytes() const { return precision_traits(precision).real_bytes; }
  [[nodiscard]] Size coarse_bytes() const { return coarse_count() * real_bytes(); }
  /// The total size of the arrays in `Buffers`.
  [[nodiscard]] Size array_bytes() const {
    return 12 * coarse_bytes() + fine_count() * (6 * real_bytes() + 1);
  }
};

}  // namespace fftarena::lattice
