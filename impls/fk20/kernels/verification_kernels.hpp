#pragma once

#include "impls/fk20/kernels/arithmetic/roots.hpp"
#include "impls/fk20/kernels/problem.hpp"
#include "impls/fk20/kernels/rows.hpp"

namespace fftarena::kernels::fk20 {

/// Decompresses points, and checks that each is in G1. It is bound by multiplications in Fp.
struct ReadPointsKernel {
  const Compressed* bytes;
  Affine* points;
  Size count;
  /// Gets point_faults times the point's index, plus its PointFault.
  InvalidIndex invalid;

  [[nodiscard]] Size items() const { return count; }

  FK20_INLINE void operator()(Size item) const {
    Jacobian point{};
    const PointFault fault = decompress(bytes[item], point);
    finish(item, fault, point);
  }

  FK20_INLINE void finish(Size item, PointFault fault, const Jacobian& point) const {
    if (fault != PointFault::none) {
      invalid.record(point_faults * item + static_cast<Size>(fault));
    }
    points[item] = {point.x, point.y};
  }
};

/// The cells of a batch that have one index.
struct Column {
  int index;
  /// A range of the batch's cells in the order of their indices.
  int begin;
  int end;
};

/// The weighted sum of each column's cells, over R, since neither factor is in Montgomery form.
struct ColumnSumKernel {
  const Fr* cells;
  const Fr* weights;
  const int* order;
  const Column* columns;
  Size column_count;
  Fr* sums;
  InvalidIndex invalid;

  [[nodiscard]] Size items() const { return column_count * blob::cell; }

  FK20_INLINE void operator()(Size item) const {
    const Column column = columns[item / blob::cell];
    Fr sum{};
    FFTARENA_LOOP
    for (int i = column.begin; i < column.end; ++i) {
      const Size element = order[i] * blob::cell + item % blob::cell;
      const Fr bytes = load(cells + element);
      sum = sum + invalid.checked({with_bytes_reversed(bytes.limbs)}, element) * weights[order[i]];
    }
    sums[item] = sum;
  }
};

/// After the inverse FFT of each column's sum: moves those polynomials to their cosets, and adds
/// them up.
struct InterpolantKernel {
  const Fr* spectra;
  const Column* columns;
  Size column_count;
  /// All 8192 powers of the inverse root of unity.
  const Fr* roots;
  Fr scale;
  Fr* coefficients;

  [[nodiscard]] static Size items() { return blob::cell; }

  FK20_INLINE void operator()(Size degree) const {
    Fr sum{};
    FFTARENA_LOOP
    for (Size i = 0; i < column_count; ++i) {
      sum = sum +
            spectra[i * blob::cell + degree] * roots[bit_reversed(columns[i].index, 7) * degree];
    }
    coefficients[degree] = sum * scale;
  }
};

/// Each point is multiplied by its weight, which has at most `bits` and is not in Montgomery form.
struct WeightedSum {
  const Affine* points;
  const Fr* weights;
  Size count;
  int bits;
};

}  // namespace fftarena::kernels::fk20
