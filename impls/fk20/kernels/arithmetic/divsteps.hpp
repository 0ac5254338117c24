#pragma once

// Modular division for the host, by Bernstein and Yang's division steps, in variable time.

#include <array>
#include <bit>
#include <utility>

#include "impls/fk20/kernels/arithmetic/limbs.hpp"

namespace fftarena::kernels::fk20 {

template <class Modulus>
class Divsteps {
 public:
  using Number = Limbs<Modulus::count>;

  /// Zero if the divisor is.
  static Number divide(const Number& dividend, const Number& divisor) {
    // Modulo m, d and e stay f and g times the quotient. At the end, f is 1 or -1.
    Signed f = modulus;
    Signed g = signed_of(divisor);
    Signed d{};
    Signed e = signed_of(dividend);
    for (int delta = 1; g != Signed{};) {
      const auto [first, second] = steps(delta, f[0], g[0]);
      const Signed next_f = shifted<false>(first, f, g);
      const Signed next_d = shifted<true>(first, d, e);
      g = shifted<false>(second, f, g);
      e = shifted<true>(second, d, e);
      f = next_f;
      d = next_d;
    }
    d = sum({}, f.back() < 0 ? -1 : 1, d);
    while (d.back() >= 0) {
      d = sum(d, -1, modulus);
    }
    while (d.back() < 0) {
      d = sum(d, 1, modulus);
    }
    return number_of(d);
  }

 private:
  static constexpr int bits = 62;
  static constexpr std::int64_t mask = (std::int64_t{1} << bits) - 1;
  static constexpr int count = 32 * Modulus::count / bits + 1;
  /// Digits of 62 bits. The highest has the sign, and room for a few times the modulus.
  using Signed = std::array<std::int64_t, count>;
  /// The factors of f and g in one of their next values, times 2^62.
  using Row = std::array<std::int64_t, 2>;

  static constexpr Signed signed_of(const Number& number) {
    Signed result{};
    __uint128_t pending = 0;
    for (int i = 0, limb = 0; i < count; ++i, pending >>= bits) {
      for (; limb < Modulus::count && 32 * limb < bits * (i + 1); ++limb) {
        pending |= __uint128_t{number[limb]} << (32 * limb - bits * i);
      }
      result[i] = static_cast<std::int64_t>(pending & mask);
    }
    return result;
  }

  static Number number_of(const Signed& value) {
    Number result;
    for (int limb = 0; limb < Modulus::count; ++limb) {
      const int i = 32 * limb / bits;
      const __int128_t pair = value[i] | (i + 1 < count ? __int128_t{value[i + 1]} << bits : 0);
      result[limb] = static_cast<Limb>(pair >> 32 * limb % bits);
    }
    return result;
  }

  static constexpr Signed modulus = signed_of(Modulus::value());

  /// 62 steps, which depend only on the lowest digits of f and g.
  static std::array<Row, 2> steps(int& delta, std::uint64_t f, std::uint64_t g) {
    Row of_f{1, 0};
    Row of_g{0, 1};
    for (int left = bits;;) {
      const int zeros = std::countr_zero(g | ~std::uint64_t{0} << left);
      g >>= zeros;
      of_f = {of_f[0] << zeros, of_f[1] << zeros};
      delta += zeros;
      left -= zeros;
      if (left == 0) {
        return {of_f, of_g};
      }
      if (delta > 0) {
        delta = -delta;
        g = 0 - std::exchange(f, g);
        of_g = {-std::exchange(of_f[0], of_g[0]), -std::exchange(of_f[1], of_g[1])};
      }
      g += f;
      of_g = {of_g[0] + of_f[0], of_g[1] + of_f[1]};
    }
  }

  /// (row[0] a + row[1] b) / 2^62. A multiple of the modulus makes a modular division exact.
  template <bool IsModular>
  static Signed shifted(const Row& row, const Signed& a, const Signed& b) {
    const auto digit = [&](int i) { return __int128_t{row[0]} * a[i] + __int128_t{row[1]} * b[i]; };
    const std::uint64_t cancelling =
        static_cast<std::uint64_t>(digit(0)) * Modulus::negated_inverse;
    const std::int64_t factor = IsModular ? static_cast<std::int64_t>(cancelling << 2) >> 2 : 0;
    __int128_t carry = (digit(0) + __int128_t{factor} * modulus[0]) >> bits;
    Signed result;
    for (int i = 1; i < count; ++i, carry >>= bits) {
      carry += digit(i) + __int128_t{factor} * modulus[i];
      result[i - 1] = static_cast<std::int64_t>(carry & mask);
    }
    result.back() = static_cast<std::int64_t>(carry);
    return result;
  }

  /// a + sign b
  static Signed sum(Signed a, int sign, const Signed& b) {
    std::int64_t carry = 0;
    for (int i = 0; i < count; ++i, carry >>= bits) {
      carry += a[i] + sign * b[i];
      a[i] = i + 1 < count ? carry & mask : carry;
    }
    return a;
  }
};

}  // namespace fftarena::kernels::fk20
