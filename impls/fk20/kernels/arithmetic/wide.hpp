#pragma once

// Montgomery arithmetic on 64-bit words, for the host. It has the interface of Narrow.

#include <array>
#include <bit>

#include "impls/fk20/kernels/arithmetic/limbs.hpp"

namespace fftarena::kernels::fk20 {

static_assert(std::endian::native == std::endian::little, "two limbs are read as one word");

template <class Modulus>
class Wide {
 public:
  using Number = Limbs<Modulus::count>;

  static Number add(const Number& a, const Number& b) {
    Words sum = words(a);
    add_unreduced(sum, words(b));
    return reduced_once(sum);
  }

  static Number subtract(const Number& a, const Number& b) {
    Words difference = words(a);
    const Word is_negative = 0 - subtract_unreduced(difference, words(b));
    Words correction = modulus;
    for (Word& word : correction) {
      word &= is_negative;
    }
    add_unreduced(difference, correction);
    return std::bit_cast<Number>(difference);
  }

  /// The modulus has a spare bit, so the two carries of a row fit one word together.
  __attribute__((noinline)) static Number multiply(const Number& left, const Number& right) {
    const Words a = words(left);
    const Words b = words(right);
    Words sum{};
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      Word carry = 0;
      Word cancelling_carry = 0;
      const Word low = multiply_add(a[0], b[i], sum[0], carry);
      const Word factor = low * Modulus::negated_inverse;
      multiply_add(modulus[0], factor, low, cancelling_carry);
      FK20_UNROLL
      for (int j = 1; j < count; ++j) {
        sum[j - 1] = multiply_add(modulus[j], factor, multiply_add(a[j], b[i], sum[j], carry),
                                  cancelling_carry);
      }
      sum[count - 1] = carry + cancelling_carry;
    }
    return reduced_once(sum);
  }

  static Number square(const Number& a) { return multiply(a, a); }

  static Number sum_products(const Number& a, const Number& b, const Number& c, const Number& d) {
    return add(multiply(a, b), multiply(c, d));
  }

 private:
  using Word = std::uint64_t;
  static constexpr int count = Modulus::count / 2;
  using Words = std::array<Word, count>;

  static constexpr Words modulus = std::bit_cast<Words>(Modulus::value());

  static Words words(const Number& number) { return std::bit_cast<Words>(number); }

  static Word multiply_add(Word a, Word b, Word term, Word& carry) {
    const __uint128_t product = __uint128_t{a} * b;
    auto low = static_cast<Word>(product);
    auto high = static_cast<Word>(product >> 64);
    high += __builtin_add_overflow(low, term, &low) ? 1 : 0;
    high += __builtin_add_overflow(low, carry, &low) ? 1 : 0;
    carry = high;
    return low;
  }

  static void add_unreduced(Words& a, const Words& b) {
    Word carry = 0;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      const Word first = __builtin_add_overflow(a[i], b[i], &a[i]) ? 1 : 0;
      carry = first | (__builtin_add_overflow(a[i], carry, &a[i]) ? 1 : 0);
    }
  }

  /// Returns the borrow.
  static Word subtract_unreduced(Words& a, const Words& b) {
    Word borrow = 0;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      const Word first = __builtin_sub_overflow(a[i], b[i], &a[i]) ? 1 : 0;
      borrow = first | (__builtin_sub_overflow(a[i], borrow, &a[i]) ? 1 : 0);
    }
    return borrow;
  }

  static Number reduced_once(const Words& a) {
    Words less = a;
    const Word was_reduced = 0 - subtract_unreduced(less, modulus);
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      less[i] ^= (less[i] ^ a[i]) & was_reduced;
    }
    return std::bit_cast<Number>(less);
  }
};

}  // namespace fftarena::kernels::fk20
