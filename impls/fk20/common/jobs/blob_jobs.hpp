#pragma once

// Between Ethereum's bytes and our numbers. Both sides of a blob are arrays of 32-byte elements.

#include <fftarena/fk20/problem.hpp>

#include "impls/fk20/common/arithmetic/roots.hpp"
#include "impls/fk20/common/rows.hpp"

namespace fftarena::fk20 {

inline constexpr Size output_elements = blob::output_bytes / scalar_bytes;

/// A blob is also the first half of its cells.
struct ReadBlobsJob {
  const Fr* blobs;
  Fr* output;
  Fr* values;
  Fr scale;
  Size rows;

  [[nodiscard]] Size items() const { return rows * blob::elements; }

  FK20_INLINE void operator()(Size item) const {
    const Fr element = blobs[item];
    output[item / blob::elements * output_elements + item % blob::elements] = element;
    values[item] = Fr{with_bytes_reversed(element.limbs)} * scale;
  }
};

/// The second half.
struct WriteCellsJob {
  const Fr* values;
  Fr* output;
  Size rows;

  [[nodiscard]] Size items() const { return rows * blob::elements; }

  FK20_INLINE void operator()(Size item) const {
    output[item / blob::elements * output_elements + blob::elements + item % blob::elements] = {
        with_bytes_reversed(values[item].limbs)};
  }
};

struct WriteProofsJob {
  Rows proofs;
  Fr* output;
  Size rows;

  [[nodiscard]] Size items() const { return rows * blob::proofs; }

  /// `PointType` is as for SumJob.
  template <class PointType = Jacobian>
  FK20_INLINE void operator()(Size item) const {
    const Size row = item / blob::proofs;
    const auto cell = static_cast<int>(item % blob::proofs);
    auto* first =
        reinterpret_cast<Compressed*>(output + row * output_elements + 2 * blob::elements);
    first[cell] = compress(PointType{proofs.at(bit_reversed(cell, 7), row)});
  }
};

}  // namespace fftarena::fk20
