#pragma once

// Modular division by Bernstein and Yang's division steps, in variable time.

#include <bit>
#include <type_traits>

#include "impls/fk20/kernels/arithmetic/limbs.hpp"

namespace fftarena::kernels::fk20 {

/// `Digit` is std::int64_t on the host, and std::int32_t on a device.
template <class Modulus, class Digit>
class Divsteps {
 public:
  using Number = Limbs<Modulus::count>;

  /// Zero if the divisor is.
  FFTARENA_HOST_DEVICE static Number divide(const Number& dividend, const Number& divisor) {
    // Modulo m, d and e stay f and g times the quotient. At the end, f is 1 or -1.
    constexpr Signed modulus = signed_of(Modulus::value());
    Signed f = modulus;
    Signed g = signed_of(divisor);
    Signed d{};
    Signed e = signed_of(dividend);
    FFTARENA_LOOP
    for (int delta = 1; !is_zero(g);) {
      const Array<Row, 2> rows = steps(delta, f[0], g[0]);
      const Signed next_f = shifted<false>(rows[0], f, g);
      g = shifted<false>(rows[1], f, g);
      f = next_f;
      const Signed next_d = shifted<true>(rows[0], d, e);
      e = shifted<true>(rows[1], d, e);
      d = next_d;
    }
    d = sum({}, f[count - 1] < 0 ? -1 : 1, d);
    while (d[count - 1] >= 0) {
      d = sum(d, -1, modulus);
    }
    while (d[count - 1] < 0) {
      d = sum(d, 1, modulus);
    }
    return number_of(d);
  }

 private:
  using Unsigned = std::make_unsigned_t<Digit>;
  using Double = std::conditional_t<sizeof(Digit) == 4, std::int64_t, __int128_t>;

  static constexpr int bits = 8 * sizeof(Digit) - 2;
  static constexpr Digit mask = (Digit{1} << bits) - 1;
  static constexpr int count = 32 * Modulus::count / bits + 1;
  /// Digits of `bits` bits. The highest has the sign, and room for d and e, which grow by at most
  /// half of the modulus in each round.
  using Signed = Array<Digit, count>;
  /// The factors of f and g in one of their next values, times 2^bits.
  using Row = Array<Digit, 2>;

  FK20_INLINE static constexpr Signed signed_of(const Number& number) {
    Signed result{};
    Double pending = 0;
    int limb = 0;
    FK20_UNROLL
    for (int i = 0; i < count; ++i, pending >>= bits) {
      for (; limb < Modulus::count && 32 * limb < bits * (i + 1); ++limb) {
        pending |= Double{number[limb]} << (32 * limb - bits * i);
      }
      result[i] = static_cast<Digit>(pending & mask);
    }
    return result;
  }

  FK20_INLINE static Number number_of(const Signed& value) {
    Number result;
    FK20_UNROLL
    for (int limb = 0; limb < Modulus::count; ++limb) {
      const int i = 32 * limb / bits;
      const Double pair = value[i] | (i + 1 < count ? Double{value[i + 1]} << bits : 0);
      result[limb] = static_cast<Limb>(pair >> 32 * limb % bits);
    }
    return result;
  }

  FK20_INLINE static bool is_zero(const Signed& value) {
    Digit any = 0;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      any |= value[i];
    }
    return any == 0;
  }

  FK20_INLINE static int trailing_zeros(Unsigned value) {
#ifdef __CUDA_ARCH__
    return __clz(__brev(value));
#else
    return std::countr_zero(value);
#endif
  }

  FK20_INLINE static Double with_product(Double sum, Digit a, Digit b) {
#ifdef __CUDA_ARCH__
    // The compiler would make two multiplications of one whose factor it knows to be positive.
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return sum + Double{a} * b;
#endif
  }

  /// `bits` steps, which depend only on the lowest digits of f and g.
  FK20_INLINE static Array<Row, 2> steps(int& delta, Unsigned f, Unsigned g) {
    Row of_f{{1, 0}};
    Row of_g{{0, 1}};
    FFTARENA_LOOP
    for (int left = bits;;) {
      const int zeros = trailing_zeros(g | ~Unsigned{0} << left);
      g >>= zeros;
      of_f = {{of_f[0] << zeros, of_f[1] << zeros}};
      delta += zeros;
      left -= zeros;
      if (left == 0) {
        return {{of_f, of_g}};
      }
      if (delta > 0) {
        const Unsigned old_f = f;
        const Row of_old_f = of_f;
        delta = -delta;
        f = g;
        g = 0 - old_f;
        of_f = of_g;
        of_g = {{-of_old_f[0], -of_old_f[1]}};
      }
      // The next 1 - delta steps cannot swap. f (f^2 - 2) is -1 / f modulo 64.
      const int safe = 1 - delta < left ? 1 - delta : left;
      const auto factor =
          static_cast<Digit>(f * g * (f * f - 2) & 63 & ((Unsigned{1} << safe) - 1));
      g += factor * f;
      of_g = {{of_g[0] + factor * of_f[0], of_g[1] + factor * of_f[1]}};
    }
  }

  /// (row[0] a + row[1] b) / 2^bits. A multiple of the modulus makes a modular division exact.
  template <bool IsModular>
  FK20_INLINE static Signed shifted(const Row& row, const Signed& a, const Signed& b) {
    constexpr Signed modulus = signed_of(Modulus::value());
    const auto with_digit = [&](Double sum, int i) {
      return with_product(with_product(sum, row[0], a[i]), row[1], b[i]);
    };
    Double carry = with_digit(0, 0);
    const Unsigned cancelling =
        static_cast<Unsigned>(carry) * static_cast<Unsigned>(Modulus::negated_inverse);
    const Digit factor = static_cast<Digit>(cancelling << 2) >> 2;
    const auto with_modulus = [&](Double sum, Digit digit) {
      return IsModular ? with_product(sum, factor, digit) : sum;
    };
    carry = with_modulus(carry, modulus[0]) >> bits;
    Signed result;
    FK20_UNROLL
    for (int i = 1; i < count; ++i, carry >>= bits) {
      carry = with_modulus(with_digit(carry, i), modulus[i]);
      result[i - 1] = static_cast<Digit>(carry & mask);
    }
    result[count - 1] = static_cast<Digit>(carry);
    return result;
  }

  /// a + sign b
  FK20_INLINE static Signed sum(Signed a, int sign, const Signed& b) {
    Digit carry = 0;
    FK20_UNROLL
    for (int i = 0; i < count; ++i, carry >>= bits) {
      carry += a[i] + sign * b[i];
      a[i] = i + 1 < count ? carry & mask : carry;
    }
    return a;
  }
};

}  // namespace fftarena::kernels::fk20
