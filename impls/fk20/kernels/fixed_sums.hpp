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

/// The radix of a scalar's digits is 2^bits. A device's may be widened by an eighth, from 4 bits
/// on.
struct Windows {
  int bits = 1;
  bool is_widened = false;

  /// The length of each point's table: half of the radix.
  [[nodiscard]] Size multiples() const { return (Size{is_widened ? 9 : 8} << bits) / 16; }
};

inline Size table_bytes(const Problem& problem, const Windows& windows) {
  return bytes_for<Affine>(problem.length * problem.cell) * windows.multiples();
}

/// The entries of Multiples. The points are in the backend's memory, as [position][term], and may
/// be freed once this returns.
Buffer build_tables(Launcher& launcher, const Problem& problem, const Windows& windows,
                    const Jacobian* points);

/// Both build such tables, and take up to the problem's rows. The first needs a DeviceLauncher, and
/// the second a HostLauncher.
std::unique_ptr<FixedSums> make_device_sums(Launcher& launcher, const Problem& problem,
                                            const Windows& windows, const Jacobian* points);
std::unique_ptr<FixedSums> make_batched_sums(Launcher& launcher, const Problem& problem,
                                             const Windows& windows, const Jacobian* points);

/// The workspace of the first.
Size device_sums_bytes(const Problem& problem, const Windows& windows);

}  // namespace fftarena::kernels::fk20
