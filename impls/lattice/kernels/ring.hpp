#pragma once

// The normal equations A phi = b, where A sums D'D over the axes and D is the difference matrix.
// Each row of D joins two nodes of its axis: the first joins 0 with 1, the last n-2 with n-1, and
// row p joins p-1 with p+1. So the nodes form one ring,
//
//     0, 2, 4, ... 5, 3, 1, and back to 0,
//
// and D'D is that ring's Laplacian, with a weight of 1 on the ends' links and 1/4 on the rest.
// Both sides are multiplied by the square of the smallest spacing, so that neither overflows.

#include <numbers>

#include "impls/lattice/kernels/nodes.hpp"

namespace fftarena::kernels::lattice {

/// The node at a place on the ring of `n`.
FFTARENA_HOST_DEVICE inline int ring_node(int place, int n) {
  return 2 * place < n ? 2 * place : 2 * (n - place) - 1;
}

FFTARENA_HOST_DEVICE inline int ring_place(int node, int n) {
  return node % 2 == 0 ? node / 2 : n - 1 - node / 2;
}

/// The weight of the link from a place on the ring to the next.
FFTARENA_HOST_DEVICE inline float link_weight(int place, int n) {
  return place == n - 1 || place == (n - 1) / 2 ? 1.0F : 0.25F;
}

/// What an axis's D'D is multiplied by in A.
inline double axis_weight(const Problem& problem, int axis) {
  const double ratio = problem.min_spacing() / problem.spacing[axis];
  return ratio * ratio;
}

/// An axis's term in an eigenvalue of A, if all links had the weight 1/4. The true eigenvalues are
/// 1 to 4 times as large.
inline double ring_eigenvalue(const Problem& problem, int axis, int mode) {
  const double root = std::sin(std::numbers::pi * mode / static_cast<double>(problem.grid[axis]));
  return axis_weight(problem, axis) * root * root;
}

/// The constant mode has the eigenvalue 0. Dropping it gives the phase a mean of zero.
template <class Real>
FFTARENA_HOST_DEVICE Real divide_mode(Real coefficient, Real eigenvalue) {
  return eigenvalue > 0 ? coefficient / eigenvalue : 0;
}

/// Computes b = D'K as a `Real`, for each of the three waves. They are stored as `Given`.
template <class Real, class Given = Real>
struct RightSides {
  RightSides(const Problem& problem, const void* all_waves)
      : waves(static_cast<const Given*>(all_waves)), n(extents(problem.grid)) {
    for (int axis = 0; axis < 3; ++axis) {
      scales[axis] = static_cast<Real>(axis_weight(problem, axis) * problem.spacing[axis]);
    }
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE FFTARENA_INLINE Real at(int wave, Node node) const {
    const Node strides{{n[1] * n[2], n[2], 1}};
    Real sum = 0;
    FFTARENA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Given* k = waves + (3 * wave + 2 - axis) * volume(n) + position_of(node, n);
      const int before = node[axis];
      const int after = n[axis] - 1 - before;
      sum += scales[axis] * (entry(before) * k[before > 0 ? -strides[axis] : 0] -
                             entry(after) * k[after > 0 ? strides[axis] : 0]);
    }
    return sum;
  }

  const Given* waves;
  Node n;
  Array<Real, 3> scales = {};

 private:
  /// D[max(p - 1, 0)][p], for the node p at this distance from the axis's start.
  FFTARENA_HOST_DEVICE static Real entry(int distance) {
    if (distance > 1) {
      return 0.5;
    }
    return distance == 1 ? 1 : -1;
  }
};

}  // namespace fftarena::kernels::lattice
