#pragma once

// For reading cases, mostly those that are written KEY=VALUE,KEY=VALUE. Everything here throws
// UsageError.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fftarena/errors.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena {

/// Normalises a case as people type or paste it, to lower case and ASCII punctuation:
/// `256 × 256` and `(256, 256)` become `256x256`, and `2**10` becomes `2^10`.
std::string plain_spelling(std::string_view text);

/// `256x256` for `256,256` or `[256, 256]`. Empty if the text has no numbers joined by commas.
std::string shape_with_commas(std::string_view text);

/// A hint to append to the error about a case that has such numbers; else empty.
std::string comma_hint(std::string_view text);

struct CaseKey {
  std::string name;
  /// Gets the value in lower case. Its UsageError need only say what the key takes.
  std::function<void(const std::string&)> read;
};

/// Each key may be given once, in any order.
void read_keys(std::string_view text, const std::vector<CaseKey>& keys);

std::optional<double> parse_real(std::string_view text);

/// The shortest digits that read back the same, as in 1e-5 or 2.5e-10.
std::string format_scientific(double value);

/// 1000, 1e3, 2.5e6, 2^10 or 64k.
double parse_number(const std::string& text);

/// Likewise, for a whole number from `min` to 2^`bits`.
Size parse_count(const std::string& text, Size min, int bits);

using Names = std::vector<std::string_view>;

/// The value's position among the names, as a number or as an enumeration in their order.
std::size_t choice_number(const std::string& value, const Names& names);

template <class Choice>
Choice parse_choice(const std::string& value, const Names& names) {
  return static_cast<Choice>(choice_number(value, names));
}

template <class Choice>
std::string_view name_of(Choice choice, const Names& names) {
  return names.at(static_cast<std::size_t>(choice));
}

/// Rethrows an error with the case that it is about. `text` is empty if only files were given.
[[noreturn]] void refuse_case(const std::string& text, const UsageError& error);

}  // namespace fftarena
