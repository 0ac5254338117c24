#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace fftarena {

/// Only the `fft` suite has the last two, and only for a variant that declares them.
enum class Precision : std::uint8_t { f32, f64, exact, f16, bf16 };

struct PrecisionTraits {
  const char* name;
  int real_bytes;
  /// Of the significand, with the leading bit.
  int digits;
  /// Normal numbers are from 2^(1 - max_exponent) to just under 2^(max_exponent + 1).
  int max_exponent;

  /// The distance from 1 to the next number, or 0 for `exact`.
  [[nodiscard]] double epsilon() const { return digits > 0 ? std::ldexp(1.0, 1 - digits) : 0; }
  [[nodiscard]] double min_normal() const { return std::ldexp(1.0, 1 - max_exponent); }
  [[nodiscard]] double max() const { return std::ldexp(2 - epsilon(), max_exponent); }
  [[nodiscard]] constexpr bool is_half() const { return real_bytes == 2; }
};

/// In the order of the enumeration.
inline constexpr std::array<PrecisionTraits, 5> precision_table{{{"f32", 4, 24, 127},
                                                                 {"f64", 8, 53, 1023},
                                                                 {"exact", 8, 0, 0},
                                                                 {"f16", 2, 11, 15},
                                                                 {"bf16", 2, 8, 127}}};

constexpr PrecisionTraits precision_traits(Precision precision) {
  return precision_table[static_cast<std::size_t>(precision)];
}

/// For f32 and f64: calls `function(float{})` or `function(double{})`.
template <class Function>
decltype(auto) with_real_type(Precision precision, Function&& function) {
  if (precision == Precision::f32) {
    return function(float{});
  }
  return function(double{});
}

}  // namespace fftarena
