#pragma once

#include <cstdint>
#include <string>

namespace fftarena {

/// Signed, so that index differences are safe.
using Size = std::int64_t;

inline constexpr Size kibibyte = Size{1} << 10;
inline constexpr Size mebibyte = Size{1} << 20;
inline constexpr Size gibibyte = Size{1} << 30;

/// These throw UsageError where the result does not fit 64 bits.
Size checked_sum(Size a, Size b);
Size checked_product(Size a, Size b);

constexpr Size divide_up(Size a, Size b) {
  return a / b + (a % b == 0 ? 0 : 1);
}

constexpr Size round_up(Size a, Size multiple) {
  return divide_up(a, multiple) * multiple;
}

/// 1536 gives "1.5 KiB".
std::string format_bytes(Size bytes);

}  // namespace fftarena
