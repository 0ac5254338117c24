#pragma once

// Each axis's ring is mirror-symmetric, so A maps even vectors to even ones, and odd to odd.
// Folding splits a vector into its even and odd parts on all three axes. That gives eight
// independent solves of half the side, whose matrix products take half the arithmetic.

#include "impls/lattice/kernels/ring.hpp"

namespace fftarena::kernels::lattice {

/// The nodes below this, with their mirror images, cover the axis. Up to two are their own image.
FFTARENA_HOST_DEVICE inline int half_length(int n) {
  return n % 4 == 0 ? n / 2 : n / 2 + 1;
}

FFTARENA_HOST_DEVICE inline int mirror(int node, int n) {
  return n % 2 == 1 ? n - 1 - node : n - 2 - node + 2 * (node % 2);
}

/// A part's number is 8 wave + 4 z + 2 y + x, where a bit is 1 if the part is odd along that axis.
inline constexpr int part_count = 24;

FFTARENA_HOST_DEVICE inline int parity(int part, int axis) {
  return (part >> (2 - axis)) & 1;
}

/// A part is padded with zeros to multiples of 4, so that kernels can move four values at a time.
inline Node part_extents(const Lengths& grid) {
  Node sides = extents(grid);
  for (int axis = 0; axis < 3; ++axis) {
    sides[axis] = static_cast<int>(round_up(half_length(sides[axis]), 4));
  }
  return sides;
}

/// Calls `function(Real{}, Given{})`, with the types of the parts and of the problem's own arrays.
/// A slender or flat grid is solved in f64 even for an f32 problem, which would be too inaccurate.
template <class Function>
decltype(auto) with_solve_types(const Problem& problem, const Function& function) {
  if (problem.precision == Precision::f64) {
    return function(double{}, double{});
  }
  const bool is_hard = problem.slenderness() > 1 || problem.aspect_ratio() > 8;
  return is_hard ? function(double{}, float{}) : function(float{}, float{});
}

inline Size solve_real_bytes(const Problem& problem) {
  return with_solve_types(problem, [](auto real, auto /*given*/) { return Size{sizeof real}; });
}

inline Size parts_bytes(const Problem& problem) {
  return part_count * volume(part_extents(problem.grid)) * solve_real_bytes(problem);
}

template <class Real, class Given>
struct Folding {
  Folding(const Problem& problem, const void* waves, void* all_parts, void* all_phases)
      : right_sides(problem, waves),
        sides(part_extents(problem.grid)),
        parts(static_cast<Real*>(all_parts)),
        phases(static_cast<Given*>(all_phases)) {}

  /// Computes one node of each of a wave's eight parts, from the right side at its eight images.
  FFTARENA_HOST_DEVICE FFTARENA_INLINE void fold(int wave, Node node) const {
    Array<Real, 8> values{};
    if (!is_padding(node)) {
      FFTARENA_UNROLL
      for (int i = 0; i < 8; ++i) {
        values[i] = right_sides.at(wave, image(node, i));
      }
      add_and_subtract(values);
    }
    FFTARENA_UNROLL
    for (int i = 0; i < 8; ++i) {
      parts[(8 * wave + i) * volume(sides) + position_of(node, sides)] = values[i];
    }
  }

  /// The reverse: writes the phase at a node's eight images, from the solved parts.
  FFTARENA_HOST_DEVICE FFTARENA_INLINE void unfold(int wave, Node node) const {
    if (is_padding(node)) {
      return;
    }
    Array<Real, 8> values{};
    FFTARENA_UNROLL
    for (int i = 0; i < 8; ++i) {
      values[i] = parts[(8 * wave + i) * volume(sides) + position_of(node, sides)];
    }
    add_and_subtract(values);
    FFTARENA_UNROLL
    for (int i = 0; i < 8; ++i) {
      phases[wave * volume(right_sides.n) + position_of(image(node, i), right_sides.n)] =
          static_cast<Given>(values[i]);
    }
  }

  /// After `unfold` at node 0. Each value of a phase depends on all of its wave, so a NaN or an
  /// infinity anywhere in the wave shows here.
  [[nodiscard]] FFTARENA_HOST_DEVICE bool is_finite(int wave) const {
    return std::isfinite(phases[wave * volume(right_sides.n)]);
  }

  RightSides<Real, Given> right_sides;
  Node sides;
  Real* parts;
  Given* phases;

 private:
  [[nodiscard]] FFTARENA_HOST_DEVICE bool is_padding(Node node) const {
    const Node& n = right_sides.n;
    return node[0] >= half_length(n[0]) || node[1] >= half_length(n[1]) ||
           node[2] >= half_length(n[2]);
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE Node image(Node node, int part) const {
    FFTARENA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      node[axis] = parity(part, axis) == 1 ? mirror(node[axis], right_sides.n[axis]) : node[axis];
    }
    return node;
  }

  FFTARENA_HOST_DEVICE static void add_and_subtract(Array<Real, 8>& values) {
    FFTARENA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      FFTARENA_UNROLL
      for (int i = 0; i < 8; ++i) {
        if (const int other = i ^ (1 << axis); other > i) {
          const Real difference = values[i] - values[other];
          values[i] += values[other];
          values[other] = difference;
        }
      }
    }
  }
};

}  // namespace fftarena::kernels::lattice
