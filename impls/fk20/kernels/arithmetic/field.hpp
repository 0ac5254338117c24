#pragma once

// BLS12-381's two prime fields. Nothing here takes constant time.

#include "impls/fk20/kernels/arithmetic/divsteps.hpp"
#include "impls/fk20/kernels/arithmetic/moduli.hpp"
#include "impls/fk20/kernels/arithmetic/narrow.hpp"
#include "impls/fk20/kernels/arithmetic/wide.hpp"

namespace fftarena::kernels::fk20 {

#ifdef __CUDA_ARCH__
/// A kernel with its products inlined would outgrow the instruction cache. Arguments that are
/// passed by value stay in registers.
template <class Modulus>
struct Arithmetic : Narrow<Modulus> {
  using Inlined = Narrow<Modulus>;
  using Number = typename Inlined::Number;

  __device__ __noinline__ static Number multiply(Number a, Number b) {
    return Inlined::multiply(a, b);
  }
  __device__ __noinline__ static Number square(Number a) { return Inlined::square(a); }
  __device__ __noinline__ static Number sum_products(Number a, Number b, Number c, Number d) {
    return Inlined::sum_products(a, b, c, d);
  }
  __device__ __noinline__ static Number invert(Number a) {
    return Divsteps<Modulus, std::int32_t>::divide(Modulus::radix_squared(), a);
  }
};
#else
template <class Modulus>
using Arithmetic = HostArithmetic<Modulus>;
#endif

/// An element, in Montgomery form: its limbs are its value times R.
template <class Modulus>
struct Field {
  static constexpr int count = Modulus::count;
  using Number = Limbs<count>;

  Number limbs;

  FK20_INLINE static Field one() { return {Modulus::radix()}; }
  /// For formulas that Lanes shares.
  FK20_INLINE static Field constant(const Field& element) { return element; }
  /// Into Montgomery form and out of it. A value must be below the modulus.
  FK20_INLINE static Field of(const Number& value) {
    return Field{value} * Field{Modulus::radix_squared()};
  }
  [[nodiscard]] FK20_INLINE Number value() const { return (*this * Field{{{1}}}).limbs; }

  FK20_INLINE Field operator+(const Field& other) const {
    return {Arithmetic<Modulus>::add(limbs, other.limbs)};
  }
  FK20_INLINE Field operator-(const Field& other) const {
    return {Arithmetic<Modulus>::subtract(limbs, other.limbs)};
  }
  FK20_INLINE Field operator-() const { return Field{} - *this; }
  FK20_INLINE Field operator*(const Field& other) const {
    return {Arithmetic<Modulus>::multiply(limbs, other.limbs)};
  }

  [[nodiscard]] FK20_INLINE bool is_zero() const {
    Limb any = 0;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      any |= limbs[i];
    }
    return any == 0;
  }

  /// To the power of `exponent >> dropped_bits`.
  [[nodiscard]] FFTARENA_HOST_DEVICE Field power(const Number& exponent,
                                                 int dropped_bits = 0) const {
    Field result = one();
    FFTARENA_LOOP
    for (int bit = 32 * count - 1; bit >= dropped_bits; --bit) {
      result = result * result;
      if ((exponent[bit / 32] >> bit % 32 & 1) != 0) {
        result = result * *this;
      }
    }
    return result;
  }

  /// Zero gives zero.
  [[nodiscard]] FK20_INLINE Field inverse() const {
#ifdef __CUDA_ARCH__
    return {Arithmetic<Modulus>::invert(limbs)};
#else
    return {Divsteps<Modulus, std::int64_t>::divide(Modulus::radix_squared(), limbs)};
#endif
  }
};

using Fp = Field<ModulusP>;
using Fr = Field<ModulusR>;

FK20_INLINE Fp square(const Fp& a) {
  return {Arithmetic<ModulusP>::square(a.limbs)};
}

FK20_INLINE Fp twice(const Fp& a) {
  return a + a;
}

/// A root of `a` if it is a square: as p is 3 modulo 4, its power (p + 1) / 4. The exponent goes in
/// sliding windows of 5 bits.
template <class F>
FFTARENA_HOST_DEVICE F square_root(const F& a) {
  Array<F, 16> odd_powers;
  odd_powers[0] = a;
  const F squared = square(a);
  FFTARENA_LOOP
  for (int i = 1; i < 16; ++i) {
    odd_powers[i] = odd_powers[i - 1] * squared;
  }
  Fp::Number p_plus_one = ModulusP::value();
  ++p_plus_one[0];
  const auto bit_at = [&](int bit) { return p_plus_one[bit / 32] >> bit % 32 & 1; };
  F result = F::one();
  FFTARENA_LOOP
  for (int bit = 380; bit >= 2;) {
    int low = bit_at(bit) == 0 ? bit : bit - 4 < 2 ? 2 : bit - 4;
    while (low < bit && bit_at(low) == 0) {
      ++low;
    }
    Limb window = 0;
    FFTARENA_LOOP
    for (; bit >= low; --bit) {
      result = square(result);
      window = 2 * window + bit_at(bit);
    }
    if (window != 0) {
      result = result * odd_powers[static_cast<int>(window / 2)];
    }
  }
  return result;
}

/// a b + c d, with one reduction.
FK20_INLINE Fp product_sum(const Fp& a, const Fp& b, const Fp& c, const Fp& d) {
  return {Arithmetic<ModulusP>::sum_products(a.limbs, b.limbs, c.limbs, d.limbs)};
}

FK20_INLINE Fp product_difference(const Fp& a, const Fp& b, const Fp& c, const Fp& d) {
  return product_sum(a, b, -c, d);
}

template <class Modulus>
FK20_INLINE bool is_reduced(const Limbs<Modulus::count>& value) {
  bool is_below = false;
  FK20_UNROLL
  for (int i = 0; i < Modulus::count; ++i) {
    is_below = value[i] == Modulus::value()[i] ? is_below : value[i] < Modulus::value()[i];
  }
  return is_below;
}

/// A value is above half of the odd modulus exactly if its double, once reduced, is odd.
template <class Modulus>
FK20_INLINE bool is_in_upper_half(const Limbs<Modulus::count>& value) {
  return Arithmetic<Modulus>::add(value, value)[0] % 2 != 0;
}

/// Converts between little-endian and big-endian.
template <int Count>
FK20_INLINE Limbs<Count> with_bytes_reversed(const Limbs<Count>& limbs) {
  Limbs<Count> result;
  FK20_UNROLL
  for (int i = 0; i < Count; ++i) {
    const Limb limb = limbs[Count - 1 - i];
    result[i] = limb << 24 | (limb & 0xff00) << 8 | (limb >> 8 & 0xff00) | limb >> 24;
  }
  return result;
}

}  // namespace fftarena::kernels::fk20
