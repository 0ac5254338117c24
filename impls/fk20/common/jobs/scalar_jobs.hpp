#pragma once

// The steps on scalars. Every one is linear, so the data stay plain values in an Fr's limbs: a
// product with a constant in Montgomery's form is again a plain value. They are bound by memory.

#include <fftarena/sizes.hpp>

#include "impls/fk20/common/arithmetic/roots.hpp"

namespace fftarena::fk20 {

/// One level of many transforms in radix 2, in place. In time, from `half` = 1 up, they take
/// bit-reversed input; in frequency, from half the length down, they give bit-reversed output.
struct ScalarButterflyJob {
  Fr* values;
  Size count;
  /// The powers of a root of unity of order 2 half, every `stride` entries.
  const Fr* twiddles;
  Size stride;
  Size half;
  bool in_frequency;

  [[nodiscard]] Size items() const { return count / 2; }

  FK20_INLINE void operator()(Size item) const {
    const Size k = item & (half - 1);
    Fr* pair = values + 2 * item - k;
    const Fr a = pair[0];
    const Fr b = pair[half];
    const Fr turned = (in_frequency ? a - b : b) * twiddles[k * stride];
    pair[0] = a + (in_frequency ? b : turned);
    pair[half] = in_frequency ? turned : a - turned;
  }
};

/// Multiplies each run of `length` values, a power of two, by the same factors.
struct ScaleJob {
  Fr* values;
  Size count;
  const Fr* factors;
  Size length;

  [[nodiscard]] Size items() const { return count; }
  FK20_INLINE void operator()(Size item) const {
    values[item] = values[item] * factors[item & (length - 1)];
  }
};

/// Lays out the columns of the Toeplitz matrices as circulants, bit-reversed: with n coefficients
/// and l terms, entry -j of term i is coefficient n - 1 - i - j l for j < length / 2 - 1, or else
/// 0.
struct CirculantJob {
  const Fr* coefficients;
  /// As [row][term][position].
  Fr* columns;
  int length_bits;
  int term_bits;
  Size rows;

  [[nodiscard]] Size items() const { return rows << (length_bits + term_bits); }

  FK20_INLINE void operator()(Size item) const {
    const int length = 1 << length_bits;
    const int j = -bit_reversed(static_cast<int>(item & (length - 1)), length_bits) & (length - 1);
    const Size term = item >> length_bits & ((1 << term_bits) - 1);
    const Size row = item >> (length_bits + term_bits);
    const Size end = (row + 1) << (length_bits + term_bits - 1);
    columns[item] =
        j < length / 2 - 1 ? coefficients[end - 1 - term - (Size{j} << term_bits)] : Fr{};
  }
};

}  // namespace fftarena::fk20
