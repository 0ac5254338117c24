#pragma once

// The tables for fixed-base multi-scalar multiplication. Each point has one table of its first
// multiples, for all windows of a scalar. A sum's terms share the doublings between the windows, so
// a sum costs little more than one addition for each term and window.

#include "impls/fk20/kernels/rows.hpp"

namespace fftarena::kernels::fk20 {

struct Multiples {
  /// As [position][term][multiple - 1].
  Affine* entries;
  /// Of each point's table.
  Size length;

  [[nodiscard]] FK20_INLINE Affine* of(Size point) const { return entries + point * length; }
};

/// Tables of 2^(bits - 1) multiples, with the windows of a whole scalar.
struct Tables {
  Affine* entries;
  int bits;

  [[nodiscard]] FK20_INLINE int windows() const { return 255 / bits + 1; }
  [[nodiscard]] FK20_INLINE Affine* of(Size point) const { return entries + (point << (bits - 1)); }

  /// The Booth digit, from -2^(bits - 1) to 2^(bits - 1). It needs no carry from lower windows.
  [[nodiscard]] FK20_INLINE int digit(const Fr::Number& scalar, int window) const {
    // Bits are counted from an imaginary zero limb below the scalar, so that bit -1 exists.
    const int start = window * bits + 31;
    const int limb = start / 32;
    const std::uint64_t pair = (limb > 0 ? scalar[limb - 1] : 0) |
                               (limb < Fr::count ? std::uint64_t{scalar[limb]} << 32 : 0);
    const int field = static_cast<int>(pair >> start % 32 & ((2U << bits) - 1));
    return (field + 1) / 2 - (field >> bits << bits);
  }

  /// Horner's rule, over the sums of `count` windows.
  template <class Point>
  [[nodiscard]] FK20_INLINE Jacobian joined(const Point* window_sums, int count) const {
    Jacobian total{};
    FFTARENA_LOOP
    for (int window = count - 1; window >= 0; --window) {
      total = total + window_sums[window];
      FFTARENA_LOOP
      for (int i = 0; i < bits && window > 0; ++i) {
        total = twice(total);
      }
    }
    return total;
  }
};

struct FirstEntryKernel {
  Multiples tables;
  const Jacobian* points;
  Size count;

  [[nodiscard]] Size items() const { return count; }
  FK20_INLINE void operator()(Size item) const { *tables.of(item) = to_affine(points[item]); }
};

/// Grows every table from `known` entries by up to as many, by adding its last entry to its first
/// ones. An item does `run` affine additions, with one batched inversion.
struct GrowTablesKernel {
  static constexpr Size run = 256;

  Multiples tables;
  Size points;
  Size known;
  Size added;

  [[nodiscard]] Size items() const { return divide_up(points * added, run); }

  FK20_INLINE void operator()(Size item) const {
    const Size first = item * run;
    const Size end = first + run < points * added ? first + run : points * added;
    // Each new entry first holds the product of the denominators before its own.
    Fp product = Fp::one();
    FFTARENA_LOOP
    for (Size i = first; i < end; ++i) {
      const Addition addition = addition_at(i);
      addition.sum.x = product;
      product = product * addition.denominator();
    }
    Fp inverse = product.inverse();
    FFTARENA_LOOP
    for (Size i = end - 1; i >= first; --i) {
      const Addition addition = addition_at(i);
      const Fp reciprocal = inverse * addition.sum.x;
      inverse = inverse * addition.denominator();
      addition.finish(reciprocal);
    }
  }

 private:
  /// Never has a = -b, since both are small multiples of a point of prime order.
  struct Addition {
    const Affine& a;
    const Affine& b;
    Affine& sum;

    [[nodiscard]] FK20_INLINE Fp denominator() const {
      if (b.y.is_zero()) {
        return Fp::one();
      }
      return &a == &b ? twice(b.y) : a.x - b.x;
    }

    /// Infinity is (0, 0), and stays so.
    FK20_INLINE void finish(const Fp& reciprocal) const {
      const Fp slope = (&a == &b ? b.x * (twice(b.x) + b.x) : a.y - b.y) * reciprocal;
      const Fp x = square(slope) - a.x - b.x;
      sum = {x, slope * (b.x - x) - b.y};
    }
  };

  [[nodiscard]] FK20_INLINE Addition addition_at(Size i) const {
    Affine* table = tables.of(i / added);
    return {table[i % added], table[known - 1], table[known + i % added]};
  }
};

}  // namespace fftarena::kernels::fk20
