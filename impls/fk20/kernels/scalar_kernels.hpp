#pragma once

// Kernels on scalars, all bound by memory bandwidth. The data never enter Montgomery form: only the
// constants are in it, and a Montgomery product with such a constant gives a plain value again.

#include "impls/fk20/kernels/arithmetic/roots.hpp"
#include "impls/fk20/kernels/user_data.hpp"

namespace fftarena::kernels::fk20 {

FK20_INLINE void butterfly(Fr& low, Fr& high, const Fr& twiddle, bool in_frequency) {
  const Fr a = low;
  const Fr b = high;
  const Fr product = (in_frequency ? a - b : b) * twiddle;
  low = a + (in_frequency ? b : product);
  high = in_frequency ? product : a - product;
}

/// One level of a batch of radix-2 FFTs, in place. Decimation in time goes from `half` = 1 up, and
/// takes bit-reversed input. Decimation in frequency goes down, and gives bit-reversed output.
struct ScalarButterflyKernel {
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
    butterfly(pair[0], pair[half], twiddles[k * stride], in_frequency);
  }
};

/// The levels of `half` and of twice that, in one pass over the values.
struct TwoLevelsKernel {
  Fr* values;
  Size count;
  /// The powers of a root of unity of order 4 half, every `stride` entries.
  const Fr* twiddles;
  Size stride;
  Size half;
  bool in_frequency;

  [[nodiscard]] Size items() const { return count / 4; }

  FK20_INLINE void operator()(Size item) const {
    const Size k = item & (half - 1);
    Fr* first = values + 4 * item - 3 * k;
    Array<Fr, 4> own{{first[0], first[half], first[2 * half], first[3 * half]}};
    FFTARENA_LOOP
    for (int level = 0; level < 2; ++level) {
      if (in_frequency == (level == 0)) {
        butterfly(own[0], own[2], twiddles[k * stride], in_frequency);
        butterfly(own[1], own[3], twiddles[(k + half) * stride], in_frequency);
      } else {
        butterfly(own[0], own[1], twiddles[2 * k * stride], in_frequency);
        butterfly(own[2], own[3], twiddles[2 * k * stride], in_frequency);
      }
    }
    FK20_UNROLL
    for (int i = 0; i < 4; ++i) {
      first[i * half] = own[i];
    }
  }
};

/// Multiplies each run of `length` values, a power of two, by the same factors.
struct ScaleKernel {
  Fr* values;
  Size count;
  const Fr* factors;
  Size length;

  [[nodiscard]] Size items() const { return count; }
  FK20_INLINE void operator()(Size item) const {
    values[item] = values[item] * factors[item & (length - 1)];
  }
};

/// Embeds the Toeplitz matrices in circulants, and writes their columns in bit-reversed order. With
/// n coefficients and l terms, entry -j of term i is coefficient n - 1 - i - j l for
/// j < length / 2 - 1, or else 0. No proof depends on the lowest l, so they are only checked.
struct CirculantKernel {
  const Fr* coefficients;
  /// As [row][term][position].
  Fr* columns;
  int length_bits;
  int term_bits;
  Size rows;
  InvalidIndex invalid;

  [[nodiscard]] Size items() const { return rows << (length_bits + term_bits); }

  FK20_INLINE void operator()(Size item) const {
    const int length = 1 << length_bits;
    const int j = -bit_reversed(static_cast<int>(item & (length - 1)), length_bits) & (length - 1);
    const Size term = item >> length_bits & ((1 << term_bits) - 1);
    const Size row = item >> (length_bits + term_bits);
    const Size end = (row + 1) << (length_bits + term_bits - 1);
    const Size index = end - 1 - term - (Size{j} << term_bits);
    const Fr value = j < length / 2 ? invalid.checked(load(coefficients + index), index) : Fr{};
    columns[item] = j < length / 2 - 1 ? value : Fr{};
  }
};

}  // namespace fftarena::kernels::fk20
