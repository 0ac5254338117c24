#include <fftarena/sizes.hpp>

#include <array>
#include <charconv>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

namespace fftarena {

Size checked_sum(Size a, Size b) {
  Size sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) {
    throw UsageError(fmt::format("a size overflows 64 bits ({} + {})", a, b));
  }
  return sum;
}

Size checked_product(Size a, Size b) {
  Size product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    throw UsageError(fmt::format("a size overflows 64 bits ({} x {})", a, b));
  }
  return product;
}

Size parse_size(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  const std::string suffix = lower_case(text.substr(digits.size()));
  const auto power = suffix.empty() ? 0 : std::string_view("kmgt").find(suffix[0]) + 1;
  const bool known_suffix =
      suffix.empty() || (power > 0 && (suffix.size() == 1 || suffix.substr(1) == "ib"));
  if (digits.empty() || !known_suffix) {
    throw UsageError(fmt::format(
        "'{}' is not a size: write digits, and K, M, G or T for a power of 1024", text));
  }
  Size value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
    throw UsageError(fmt::format("the number {} overflows 64 bits", digits));
  }
  return checked_product(value, Size{1} << (10 * power));
}

std::string format_bytes(Size bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024; ++unit) {
    value /= 1024;
  }
  return fmt::format("{:.4g} {}", value, units.at(unit));
}

}  // namespace fftarena
