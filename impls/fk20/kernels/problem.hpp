#pragma once

#include <fftarena/kernels/fk20.h>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::fk20 {

namespace blob {
inline constexpr Size elements = FFTARENA_FK20_BLOB_BYTES / FFTARENA_FK20_SCALAR_BYTES;
inline constexpr Size cell = FFTARENA_FK20_CELL_BYTES / FFTARENA_FK20_SCALAR_BYTES;
inline constexpr Size proofs = FFTARENA_FK20_CELLS;
inline constexpr int root = 7;
}  // namespace blob

/// A valid fftarena_fk20_problem. `length` is L for every operation, and `rows` is max_rows.
struct Problem {
  int operation = FFTARENA_FK20_STAGE;
  Size length = 0;
  Size cell = 0;
  Size rows = 1;
  int root = blob::root;
  int backend = FFTARENA_HOST;

  [[nodiscard]] Size coefficients() const { return length / 2 * cell; }
};

}  // namespace fftarena::kernels::fk20
