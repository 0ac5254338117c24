#include <fftarena/sizes.hpp>

#include <algorithm>
#include <charconv>
#include <optional>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

namespace fftarena {
namespace {

/// Empty unless it is digits alone.
std::optional<Size> read_digits(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) {
    return std::nullopt;
  }
  Size value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc()) {
    throw UsageError(fmt::format("the number {} overflows 64 bits", text));
  }
  return value;
}

Size times_power(Size factor, Size base, Size exponent) {
  // Past 64 steps it has overflowed, or it never changes again.
  for (Size i = 0; i < std::min<Size>(exponent, 64); ++i) {
    factor = checked_product(factor, base);
  }
  return factor;
}

std::optional<Size> read_power(std::string_view base_text, std::string_view exponent_text) {
  const auto base = read_digits(base_text);
  const auto exponent = read_digits(exponent_text);
  return base && exponent ? std::optional(times_power(1, *base, *exponent)) : std::nullopt;
}

std::optional<Size> read_scientific(std::string mantissa, std::string_view exponent_text) {
  Size decimals = 0;
  if (const auto point = mantissa.find('.'); point != std::string::npos && point > 0) {
    mantissa.erase(mantissa.find_last_not_of('0') + 1).erase(point, 1);
    decimals = std::ssize(mantissa) - static_cast<Size>(point);
  }
  const auto digits = read_digits(mantissa);
  const auto exponent = read_digits(exponent_text.substr(exponent_text.starts_with('+') ? 1 : 0));
  return digits && exponent && *exponent >= decimals
             ? std::optional(times_power(*digits, 10, *exponent - decimals))
             : std::nullopt;
}

std::optional<Size> read_size(const std::string& text) {
  for (const std::string_view sign : {"^", "**"}) {
    if (const auto at = text.find(sign); at != std::string::npos) {
      return read_power(text.substr(0, at), text.substr(at + sign.size()));
    }
  }
  if (const auto at = text.find('e'); at != std::string::npos) {
    return read_scientific(text.substr(0, at), text.substr(at + 1));
  }
  const std::string digits = text.substr(0, text.find_first_not_of("0123456789"));
  const std::string suffix = text.substr(digits.size());
  const auto power = suffix.empty() ? 0 : std::string_view("kmgt").find(suffix[0]) + 1;
  const bool is_known =
      suffix.empty() || (power > 0 && (suffix.size() == 1 || suffix.substr(1) == "ib"));
  const auto value = is_known ? read_digits(digits) : std::nullopt;
  return value ? std::optional(times_power(*value, kibibyte, static_cast<Size>(power)))
               : std::nullopt;
}

}  // namespace

Size parse_size(std::string_view text) {
  const auto size = read_size(lower_case(text));
  if (!size) {
    throw UsageError(
        fmt::format("'{}' is not a size: write a whole number such as 1000, 1e3 or 2^10, or add K, "
                    "M, G or T for a power of 1024",
                    text));
  }
  return *size;
}

}  // namespace fftarena
