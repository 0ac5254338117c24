#pragma once

// The kernels of conjugate gradients. Their vectors are in the ring's order on each axis, where A
// is a periodic seven-point stencil. Their scalars stay on the device, so the host may queue many
// iterations at once. Those that come after convergence do nothing.

#include <fftarena/cuda.hpp>

#include "impls/lattice/kernels/nodes.hpp"

namespace fftarena::lattice_baselines {

using namespace kernels::lattice;

/// Sums over all nodes, before an iteration. r is the residual, z the preconditioned residual, x
/// the solution and p the search direction.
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
  /// The test is |r|^2 <= of_b |b|^2 + of_x clamp(|x|^2, min_xx, max_xx).
  double of_b;
  double of_x;
  double min_xx;
  double max_xx;

  /// |r|^2 without r's mean. Rounding causes that mean, and it lies in the null space of A.
  [[nodiscard]] FFTARENA_HOST_DEVICE double square_residual(const Sums& sums) const {
    return sums.rr - sums.r * sums.r / nodes;
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE bool is_met(const Sums& now, const Sums& first) const {
    return square_residual(now) <= of_b * first.rr + of_x * fmin(fmax(now.xx, min_xx), max_xx);
  }
};

/// A ring buffer of the latest iterations' sums. After convergence, further entries are all 0.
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
  /// Writes x, reordered from the ring's order to the grid's.
  void copy_solution(void* to) const;

  Problem problem;
  cudaStream_t stream;
  Goal goal;
  History* history;
  /// r, x, p, A p and x's latest steps, one after another.
  void* vectors;
};

}  // namespace fftarena::lattice_baselines
