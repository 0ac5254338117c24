#pragma once

#include <fftarena/runtime/plan.hpp>

#include "impls/fk20/kernels/launcher.hpp"

namespace fftarena::kernels::fk20 {

/// The arguments of fftarena_fk20_verify, in host memory and at any alignment.
struct CellBatch {
  Size count = 0;
  const void* commitments = nullptr;
  const std::uint64_t* cell_indices = nullptr;
  const void* cells = nullptr;
  const void* proofs = nullptr;
};

/// The plan for FFTARENA_FK20_VERIFY, on either backend.
class Verifier : public Plan {
 public:
  explicit Verifier(const Problem& given) : problem(given) {}

  /// For at least one cell. It waits for the stream. Throws UsageError for malformed data.
  virtual bool verify(const CellBatch& batch) = 0;

  const Problem problem;
};

/// It reads the powers up to tau^64 in each group.
inline constexpr Size verifier_powers = blob::cell + 1;

/// An upper bound on the backend memory of a verifier.
Size verifier_bytes(const Problem& problem);

/// Throws UsageError if the setup is invalid, and Unsupported without blst.
std::unique_ptr<Verifier> make_verifier(const Problem& problem, const void* g1_powers,
                                        const void* g2_powers, std::unique_ptr<Launcher> launcher);

}  // namespace fftarena::kernels::fk20
