#pragma once

#include <fftarena/random.hpp>

#include "reference/fk20/pairings.hpp"
#include "suites/fk20/batch.hpp"

namespace fftarena::fk20 {

/// Which cell of which blob an entry of a batch is. Blobs count from 0, with no gaps.
struct CellPlace {
  Size blob;
  Size index;
};

/// A batch that holds, with the cells of random blobs. Their polynomials have a degree below 192,
/// so their proofs need neither the secret nor a prover. A verifier sees nothing of that.
class TrueBatch {
 public:
  TrueBatch(const reference::fk20::Powers& powers, std::vector<CellPlace> places,
            CounterRandom random);

  /// Adds one fixed blob to every blob, which gives a new batch that holds.
  void advance();
  [[nodiscard]] Batch encoded() const;

 private:
  /// Some cells, with their proofs, and their blobs' commitments.
  struct Cells {
    reference::fk20::Scalars values;
    std::vector<blst_p1> proofs;
    std::vector<blst_p1> commitments;
  };

  static Cells cells_at(const std::vector<CellPlace>& places, const reference::fk20::Powers& powers,
                        CounterRandom random);

  std::vector<CellPlace> places_;
  Cells cells_;
  /// All cells of the fixed blob.
  Cells step_;
};

}  // namespace fftarena::fk20
