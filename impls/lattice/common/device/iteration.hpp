#pragma once

// The kernels of conjugate gradients. Their vectors are in the ring's order on each axis, where A
// is a periodic seven-point stencil. Their scalars stay on the device, so the host may queue many
// iterations at once; those after the last do nothing.

#include <fftarena/cuda.hpp>

#include "impls/lattice/common/nodes.hpp"

namespace fftarena::lattice {

/// Over all nodes, before an iteration. z is the preconditioned residual r, and p the direction.
struct Sums {
  double r;
  double rr;
  double xx;
  double rz;
  double pap;
};

/// When a solve has converged.
struct Goal {
  double nodes;
  /// The most that |r|^2 may be is `of_b` |b|^2 plus `of_x` |x|^2, with |x|^2 counted within a
  /// range.
  double of_b;
  double of_x;
  double least_xx;
  double most_xx;

  /// Rounding gives r a mean, which no iteration could remove and which is no error.
  [[nodiscard]] FFTARENA_HOST_DEVICE double square_residual(const Sums& sums) const {
    return sums.rr - sums.r * sums.r / nodes;
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE bool is_met(const Sums& now, const Sums& first) const {
    return square_residual(now) <= of_b * first.rr + of_x * fmin(fmax(now.xx, least_xx), most_xx);
  }
};

/// The sums of the latest iterations. They are all 0 after the one that has converged.
struct History {
  static constexpr int length = 32;

  FFTARENA_HOST_DEVICE Sums& before(Size iteration) {
    return latest[static_cast<int>(iteration % length)];
  }

  Sums first;
  Array<Sums, length> latest;
};

/// Everything here is queued on the stream. Pointers are to the device.
struct Iteration {
  /// Starts from x = 0, for K = i g1 + j g2 + k g3. `harmonic` is (k, j, i).
  void start(const void* waves, Node harmonic) const;
  /// `z` is null without a preconditioner.
  void advance(Size number, const void* z) const;
  /// In the grid's own order.
  void copy_solution(void* to) const;

  const Problem& problem;
  cudaStream_t stream;
  Goal goal;
  History* history;
  /// r, x, p, A p and x's latest steps, one after another.
  void* vectors;
};

}  // namespace fftarena::lattice
