#include <fftarena/notation.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

namespace fftarena {

void read_keys(std::string_view text, const std::vector<CaseKey>& keys) {
  std::set<std::string> seen;
  for (const std::string& part : split(plain_spelling(text), ',')) {
    if (part.empty()) {
      continue;
    }
    const auto pair = split(part, '=');
    const auto key = std::ranges::find(keys, pair.size() == 2 ? pair[0] : "", &CaseKey::name);
    if (key == keys.end()) {
      std::vector<std::string> names(keys.size());
      std::ranges::transform(keys, names.begin(), &CaseKey::name);
      throw UsageError(fmt::format("'{}' is not KEY=VALUE with one of the keys {} and {}{}", part,
                                   fmt::join(names.begin(), names.end() - 1, ", "), names.back(),
                                   suggestion(pair[0], names)));
    }
    if (!seen.insert(key->name).second) {
      throw UsageError(key->name + " is given twice");
    }
    try {
      key->read(pair[1]);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("'{}' is no value for {}: {}", pair[1], pair[0], error.what()));
    }
  }
}

std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string format_scientific(double value) {
  std::string text(32, ' ');
  char* begin = text.data();
  text.resize(std::to_chars(begin, begin + 32, value, std::chars_format::scientific).ptr - begin);
  const std::size_t exponent = text.find("e-0");
  return exponent == std::string::npos ? text : text.erase(exponent + 2, 1);
}

double parse_number(const std::string& text) {
  const auto exponent = text.starts_with("2^") ? parse_real(text.substr(2)) : std::nullopt;
  const auto real = exponent ? std::exp2(*exponent) : parse_real(text);
  return real ? *real : static_cast<double>(parse_size(text));
}

Size parse_count(const std::string& text, Size min, int bits) {
  const double count = parse_number(text);
  if (count != std::floor(count) || count < static_cast<double>(min) ||
      count > std::ldexp(1, bits)) {
    throw UsageError(fmt::format("it takes a whole number from {} to 2^{}", min, bits));
  }
  return static_cast<Size>(count);
}

std::size_t choice_number(const std::string& value, const Names& names) {
  const auto found = std::ranges::find(names, value);
  if (found == names.end()) {
    throw UsageError(fmt::format("it is none of {}{}", fmt::join(names, ", "),
                                 suggestion(value, {names.begin(), names.end()})));
  }
  return found - names.begin();
}

void refuse_case(const std::string& text, const UsageError& error) {
  throw UsageError(
      fmt::format("cannot use {}: {}{}",
                  text.empty() ? "the files without a case" : fmt::format("the case '{}'", text),
                  error.what(), comma_hint(text)));
}

}  // namespace fftarena
