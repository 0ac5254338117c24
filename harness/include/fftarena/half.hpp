#pragma once

// The two 16-bit formats, as storage: arithmetic on them is done in float. They have the bits of
// CUDA's __half and __nv_bfloat16, and unlike those or _Float16 they need no particular compiler.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <fftarena/host_device.hpp>
#include <fftarena/precision.hpp>

namespace fftarena {

/// As std::bit_cast, which device code may not call.
template <class To, class From>
FFTARENA_HOST_DEVICE FFTARENA_INLINE To with_bits_of(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

/// IEEE 754's binary16. Conversions round to the nearest number, and ties to the even one.
class Float16 {
 public:
  Float16() = default;

  FFTARENA_HOST_DEVICE explicit Float16(float value) {
    const auto all = with_bits_of<std::uint32_t>(value);
    const std::uint32_t magnitude = all & 0x7fffffffU;
    std::uint32_t rest = (magnitude - rebias + 0xfffU + (magnitude >> 13 & 1U)) >> 13;
    if (magnitude < 0x38800000U) {
      // Below 2^-14 the unit is 2^-24, which is also the last place of 0.5 in float.
      rest = with_bits_of<std::uint32_t>(with_bits_of<float>(magnitude) + 0.5F) - 0x3f000000U;
    } else if (magnitude >= 0x47800000U) {
      rest = magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U;
    }
    bits_ = static_cast<std::uint16_t>((all >> 16 & 0x8000U) | rest);
  }

  FFTARENA_HOST_DEVICE operator float() const {
    const std::uint32_t magnitude = bits_ & 0x7fffU;
    const std::uint32_t rest =
        magnitude < 0x400U ? with_bits_of<std::uint32_t>(
                                 static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F)
                           : (magnitude << 13) + (magnitude < 0x7c00U ? rebias : 2 * rebias);
    return with_bits_of<float>((bits_ & 0x8000U) << 16 | rest);
  }

 private:
  /// The difference of the two formats' exponent biases, in float's exponent field.
  static constexpr std::uint32_t rebias = (127U - 15U) << 23;

  std::uint16_t bits_;
};

/// The upper half of a float. Conversions round as Float16's do.
class BFloat16 {
 public:
  BFloat16() = default;

  FFTARENA_HOST_DEVICE explicit BFloat16(float value) {
    const auto all = with_bits_of<std::uint32_t>(value);
    const bool is_nan = (all & 0x7fffffffU) > 0x7f800000U;
    bits_ = static_cast<std::uint16_t>(is_nan ? 0x7fc0U : (all + 0x7fffU + (all >> 16 & 1U)) >> 16);
  }

  FFTARENA_HOST_DEVICE operator float() const {
    return with_bits_of<float>(std::uint32_t{bits_} << 16);
  }

 private:
  std::uint16_t bits_;
};

/// The type in which arithmetic on a stored type is done.
template <class Stored>
using ArithmeticType = std::conditional_t<std::is_same_v<Stored, double>, double, float>;

/// As `with_real_type`, for every precision: it may also pass a Float16 or a BFloat16.
template <class Function>
decltype(auto) with_stored_type(Precision precision, Function&& function) {
  if (precision == Precision::f16) {
    return function(Float16{});
  }
  if (precision == Precision::bf16) {
    return function(BFloat16{});
  }
  return with_real_type(precision, function);
}

/// The nearest number of a stored type. A 16-bit one is reached by way of float.
template <class Stored>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Stored rounded_to(double value) {
  return static_cast<Stored>(static_cast<ArithmeticType<Stored>>(value));
}

}  // namespace fftarena
