#include <fftarena/runtime/sizes.hpp>

#include <array>

#include <fmt/format.h>

#include <fftarena/runtime/errors.hpp>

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
