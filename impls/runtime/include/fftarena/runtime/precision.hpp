#pragma once

#include <cstdint>

namespace fftarena {

enum class Precision : std::uint8_t { f32, f64, exact };

/// Calls `function(float{})` or `function(double{})`.
template <class Function>
decltype(auto) with_real_type(Precision precision, Function&& function) {
  if (precision == Precision::f32) {
    return function(float{});
  }
  return function(double{});
}

}  // namespace fftarena
