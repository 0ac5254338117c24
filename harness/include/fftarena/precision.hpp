#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fftarena {

enum class Precision : std::uint8_t { f32, f64, exact };

std::string to_string(Precision precision);

/// Throws UsageError.
Precision parse_precision(std::string_view text);

/// What a suite of real numbers runs in: the precisions that were asked for, or else a file's
/// `own`, or else both. Throws UsageError for `exact`.
std::vector<Precision> real_precisions(const std::vector<Precision>& asked,
                                       std::optional<Precision> own);

/// Calls `function(float{})` or `function(double{})`.
template <class Function>
decltype(auto) with_real_type(Precision precision, Function&& function) {
  if (precision == Precision::f32) {
    return function(float{});
  }
  return function(double{});
}

}  // namespace fftarena
