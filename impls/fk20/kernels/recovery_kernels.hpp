#pragma once

// Let f be a blob's polynomial, a_c the value of X^64 on cell c, and Z the product of X^64 - a_c
// over the missing cells. f Z is known everywhere, since it is 0 on those. There, its derivative is
// f Z', and X Z' is one number for the whole cell. So two FFTs give the missing values.

#include "impls/fk20/kernels/blob_kernels.hpp"

namespace fftarena::kernels::fk20 {

/// Which cells each blob has.
struct Erasures {
  static constexpr std::int8_t missing = -1;

  /// Of each cell among the `count` that are given.
  Array<std::int8_t, blob::proofs> places;
  Size count;

  [[nodiscard]] FK20_INLINE bool has(Size element) const {
    return places[cell_of(element)] != missing;
  }
  /// `element` is its index in a whole extended blob.
  [[nodiscard]] FK20_INLINE Fr read(const Fr* cells, Size row, Size element) const {
    return load(cells + (row * count + places[cell_of(element)]) * blob::cell +
                element % blob::cell);
  }
  FK20_INLINE static int cell_of(Size element) { return static_cast<int>(element / blob::cell); }
};

/// Writes Z for a known cell. For a missing one, it writes what turns the second FFT's values into
/// those of f.
struct ErasureFactorsKernel {
  Erasures erasures;
  /// All 8192 powers of the root of unity.
  const Fr* roots;
  Fr* factors;

  [[nodiscard]] static Size items() { return blob::proofs; }

  FK20_INLINE void operator()(Size item) const {
    const auto coset = [&](Size cell) {
      return roots[blob::cell * bit_reversed(static_cast<int>(cell), 7)];
    };
    Fr product = Fr::one();
    FFTARENA_LOOP
    for (Size cell = 0; cell < blob::proofs; ++cell) {
      if (cell != item && !erasures.has(cell * blob::cell)) {
        product = product * (coset(item) - coset(cell));
      }
    }
    if (!erasures.has(item * blob::cell)) {
      // DeriveKernel leaves a factor of 1 / R, and the first FFT one of its length.
      const Fr scale = Fr::of({{static_cast<Limb>(blob::cell * extended_elements)}});
      product = Fr::of((product * coset(item) * scale).inverse().limbs);
    }
    factors[item] = product;
  }
};

/// The values of f Z.
struct SpreadCellsKernel {
  Erasures erasures;
  const Fr* cells;
  const Fr* factors;
  Fr* values;
  Size rows;
  InvalidIndex invalid;

  [[nodiscard]] Size items() const { return rows * extended_elements; }

  FK20_INLINE void operator()(Size item) const {
    const Size element = item % extended_elements;
    Fr value{};
    if (erasures.has(element)) {
      const Fr bytes = erasures.read(cells, item / extended_elements, element);
      value = invalid.checked({with_bytes_reversed(bytes.limbs)}, item) *
              factors[Erasures::cell_of(element)];
    }
    values[item] = value;
  }
};

/// From the coefficients of f Z to those of X times its derivative. It records the rows with
/// coefficients from `end` on, whose cells are those of no blob.
struct DeriveKernel {
  Fr* coefficients;
  Size rows;
  Size end;
  InvalidIndex inconsistent;

  [[nodiscard]] Size items() const { return rows * extended_elements; }

  FK20_INLINE void operator()(Size item) const {
    const Size degree = item % extended_elements;
    if (degree >= end && !coefficients[item].is_zero()) {
      inconsistent.record(item / extended_elements);
    }
    coefficients[item] = coefficients[item] * Fr{{{static_cast<Limb>(degree)}}};
  }
};

/// Writes each blob to its place in the output, as the first half of its cells.
struct RestoreBlobsKernel {
  Erasures erasures;
  const Fr* cells;
  const Fr* factors;
  const Fr* values;
  Fr* output;
  Size rows;

  [[nodiscard]] Size items() const { return rows * blob::elements; }

  FK20_INLINE void operator()(Size item) const {
    const Size row = item / blob::elements;
    const Size element = item % blob::elements;
    Fr* place = output + row * output_elements + element;
    if (erasures.has(element)) {
      store(place, erasures.read(cells, row, element));
    } else {
      const Fr value =
          values[row * extended_elements + element] * factors[Erasures::cell_of(element)];
      store(place, with_bytes_reversed(value.limbs));
    }
  }
};

}  // namespace fftarena::kernels::fk20
