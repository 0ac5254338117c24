#pragma once

// Montgomery arithmetic on 32-bit limbs, which is what a device runs. It is bound by wide
// multiply-adds (IMAD.WIDE): in Fp a product takes 300, a square 234, and a b + c d 444.

#include "impls/fk20/kernels/arithmetic/carry_chain.hpp"

namespace fftarena::kernels::fk20 {

/// All arguments and results are below the modulus.
template <class Modulus>
class Narrow {
 public:
  static constexpr int count = Modulus::count;
  using Number = Limbs<count>;

  FK20_INLINE static Number add(Number a, const Number& b) {
    CarryChain chain;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      a[i] = chain.add(a[i], b[i]);
    }
    return reduced_once(a);
  }

  FK20_INLINE static Number subtract(Number a, const Number& b) {
    const Limb is_negative = subtract_unreduced(a, b);
    CarryChain chain;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      a[i] = chain.add(a[i], Modulus::value()[i] & is_negative);
    }
    return a;
  }

  FK20_INLINE static Number multiply(const Number& a, const Number& b) {
    Columns columns;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      columns.add_row(i, a, b[i], 0);
      columns.cancel(i);
    }
    return columns.result();
  }

  /// This and `sum_products` require that three times the modulus fits the limbs.
  FK20_INLINE static Number square(const Number& a) {
    Columns columns;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      // Limb i, and twice the number that the limbs above it make.
      Number row = a;
      FK20_UNROLL
      for (int j = 1; j < count; ++j) {
        row[j] = j <= i ? a[j] : a[j] << 1 | (j > i + 1 ? a[j - 1] >> 31 : 0);
      }
      columns.add_row(i, row, a[i], i);
      columns.cancel(i);
    }
    return columns.result();
  }

  /// a b + c d.
  FK20_INLINE static Number sum_products(const Number& a, const Number& b, const Number& c,
                                         const Number& d) {
    Columns columns;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      columns.add_row(i, a, b[i], 0);
      columns.add_row(i, c, d[i], 0);
      columns.cancel(i);
    }
    return columns.result();
  }

 private:
  /// Returns all ones if the difference is negative.
  FK20_INLINE static Limb subtract_unreduced(Number& a, const Number& b) {
    CarryChain chain;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      a[i] = chain.subtract(a[i], b[i]);
    }
    return chain.subtract(0, 0);
  }

  /// `a` must be below twice the modulus.
  FK20_INLINE static Number reduced_once(const Number& a) {
    Number less = a;
    const bool was_reduced = subtract_unreduced(less, Modulus::value()) != 0;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      less[i] = was_reduced ? a[i] : less[i];
    }
    return less;
  }

  /// A wide multiply-add needs an aligned pair of registers. So the running sum is kept as two
  /// numbers, one for the products that start on even limbs and one for those on odd limbs. After
  /// row i it is below 2^(32 (i + count + 1)), so no carry passes limb i + count.
  class Columns {
   public:
    /// Adds the limbs of `a` from `first` on, times `factor`, from limb i on.
    FK20_INLINE void add_row(int i, const Number& a, Limb factor, int first) {
      add_odd_limbs(CarryChain(), i, a, factor, first);
      add_even_limbs(i, a, factor, first);
    }

    /// Adds the multiple of the modulus that makes limb i zero.
    FK20_INLINE void cancel(int i) {
      CarryChain chain;
      Limb& low = sums_[i % 2][i];
      low = chain.add(low, sums_[1 - i % 2][i]);
      const Limb factor = low * static_cast<Limb>(Modulus::negated_inverse);
      add_odd_limbs(chain, i, Modulus::value(), factor, 0);
      add_even_limbs(i, Modulus::value(), factor, 0);
    }

    [[nodiscard]] FK20_INLINE Number result() const {
      Number upper;
      CarryChain chain;
      FK20_UNROLL
      for (int i = 0; i < count; ++i) {
        upper[i] = chain.add(sums_[0][count + i], sums_[1][count + i]);
      }
      return reduced_once(upper);
    }

   private:
    FK20_INLINE void add_odd_limbs(CarryChain chain, int i, const Number& a, Limb factor,
                                   int first) {
      auto& sum = sums_[1 - i % 2];
      FK20_UNROLL
      for (int j = 1; j < count; j += 2) {
        if (j >= first) {
          chain.add_product(sum[i + j], sum[i + j + 1], a[j], factor);
        }
      }
    }

    FK20_INLINE void add_even_limbs(int i, const Number& a, Limb factor, int first) {
      auto& sum = sums_[i % 2];
      CarryChain chain;
      FK20_UNROLL
      for (int j = 0; j < count; j += 2) {
        if (j >= first) {
          chain.add_product(sum[i + j], sum[i + j + 1], a[j], factor);
        }
      }
      sum[i + count] = chain.add(sum[i + count], 0);
    }

    Array<Limbs<2 * count>, 2> sums_{};
  };
};

}  // namespace fftarena::kernels::fk20
