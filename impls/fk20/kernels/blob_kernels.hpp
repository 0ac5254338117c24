#pragma once

// Conversions between Ethereum's bytes and our numbers. Input and output are indexed in scalars.

#include "impls/fk20/kernels/arithmetic/roots.hpp"
#include "impls/fk20/kernels/problem.hpp"
#include "impls/fk20/kernels/rows.hpp"

namespace fftarena::kernels::fk20 {

inline constexpr Size extended_elements = 2 * blob::elements;
inline constexpr Size output_elements = sizeof(fftarena_fk20_cells_and_proofs) / sizeof(Fr);

/// Also copies each blob to the output, since it is the first half of its own cells.
struct ReadBlobsKernel {
  const Fr* blobs;
  /// From one blob to the next.
  Size stride;
  Fr* output;
  Fr* values;
  Fr scale;
  Size rows;
  InvalidIndex invalid;

  [[nodiscard]] Size items() const { return rows * blob::elements; }

  FK20_INLINE void operator()(Size item) const {
    const Fr element = load(blobs + (item / blob::elements * stride + item % blob::elements));
    store(output + (item / blob::elements * output_elements + item % blob::elements), element);
    values[item] = invalid.checked({with_bytes_reversed(element.limbs)}, item) * scale;
  }
};

/// Writes the second half of the cells.
struct WriteCellsKernel {
  const Fr* values;
  Fr* output;
  Size rows;

  [[nodiscard]] Size items() const { return rows * blob::elements; }

  FK20_INLINE void operator()(Size item) const {
    store(
        output + (item / blob::elements * output_elements + blob::elements + item % blob::elements),
        with_bytes_reversed(values[item].limbs));
  }
};

struct WriteProofsKernel {
  Rows proofs;
  Fr* output;
  Size rows;

  [[nodiscard]] Size items() const { return rows * blob::proofs; }

  /// `PointType` is as for SumKernel.
  template <class PointType = Jacobian>
  FK20_INLINE void operator()(Size item) const {
    const Size row = item / blob::proofs;
    const auto cell = static_cast<int>(item % blob::proofs);
    auto* first =
        reinterpret_cast<Compressed*>(output + row * output_elements + 2 * blob::elements);
    const Compressed proof = compress(PointType{*proofs.at(bit_reversed(cell, 7), row)});
    store(first + cell, proof);
  }
};

}  // namespace fftarena::kernels::fk20
