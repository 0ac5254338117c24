#pragma once

#include "impls/fk20/kernels/launcher.hpp"
#include "impls/fk20/kernels/problem.hpp"

namespace fftarena::kernels::fk20 {

/// Fixed-base multi-scalar multiplications. Each position has `cell` points, and each row has its
/// own scalars for them.
class FixedSums : public Interface {
 public:
  /// From scalars as [row][term][position] to points as [position][row].
  virtual void compute(const Fr* scalars, Jacobian* sums, Size rows) = 0;
};

/// The entries of Tables, with 2^(bits - 1) multiples of each point. The points are in the
/// backend's memory, as [position][term], and may be freed once this returns.
Buffer build_tables(Launcher& launcher, const Problem& problem, int bits, const Jacobian* points);

/// Both build such tables, and take up to the problem's rows. The first has a kernel item for each
/// window of each sum. The second needs a HostLauncher.
std::unique_ptr<FixedSums> make_window_sums(Launcher& launcher, const Problem& problem, int bits,
                                            const Jacobian* points);
std::unique_ptr<FixedSums> make_batched_sums(Launcher& launcher, const Problem& problem, int bits,
                                             const Jacobian* points);

inline Size table_bytes(const Problem& problem, int bits) {
  return bytes_for<Affine>(problem.length * problem.cell) << (bits - 1);
}

}  // namespace fftarena::kernels::fk20
