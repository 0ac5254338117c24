#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fftarena {

enum class Precision : std::uint8_t { f32, f64, exact };

std::string to_string(Precision precision);

/// Throws UsageError.
Precision parse_precision(std::string_view text);

/// Calls `function(float{})` or `function(double{})`.
template <class Function>
decltype(auto) with_real_type(Precision precision, Function&& function) {
  if (precision == Precision::f32) {
    return function(float{});
  }
  return function(double{});
}

}  // namespace fftarena
