#pragma once

// For suites whose cases are written KEY=VALUE,KEY=VALUE. Everything here throws UsageError.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fftarena/sizes.hpp>

namespace fftarena {

struct CaseKey {
  std::string name;
  /// Gets the value in lower case. Its UsageError need only say what the key takes.
  std::function<void(const std::string&)> read;
};

/// Each key may be given once, in any order.
void read_keys(std::string_view text, const std::vector<CaseKey>& keys);

std::optional<double> parse_real(std::string_view text);

/// 1000, 1e3, 2.5e6, 2^10 or 64k.
double parse_number(const std::string& text);

/// Such a number that is whole, from `least` to 2^`bits`.
Size parse_count(const std::string& text, Size least, int bits);

/// The value's position among the names.
std::size_t choice_number(const std::string& value, const std::vector<std::string_view>& names);

}  // namespace fftarena
