#include "impls/fk20/kernels/arithmetic/multiplier.hpp"

#include <algorithm>

namespace fftarena::kernels::fk20 {
namespace {

/// The remainder and the quotient by lambda. Both are below 2^127.5.
std::array<__uint128_t, 2> halves_of(const Fr::Number& value) {
  const __uint128_t lambda = std::bit_cast<std::array<__uint128_t, 2>>(lambda_value)[0];
  __uint128_t rest = 0;
  __uint128_t quotient = 0;
  for (int bit = 255; bit >= 0; --bit) {
    const bool overflows = rest >> 127 != 0;
    rest = rest << 1 | (value[bit / 32] >> bit % 32 & 1);
    const bool fits = overflows || rest >= lambda;
    rest -= fits ? lambda : 0;
    quotient = quotient << 1 | (fits ? 1 : 0);
  }
  return {rest, quotient};
}

}  // namespace

Multiplier::Multiplier(const Fr& scalar) : value_(scalar.value()) {
  const bool negates = is_in_upper_half<ModulusR>(value_);
  const auto halves = halves_of(negates ? (-scalar).value() : value_);
  for (int half = 0; half < 2; ++half) {
    __uint128_t rest = halves.at(half);
    for (int step = half; rest != 0; step += 2, rest >>= 1) {
      if (rest % 2 != 0) {
        const int digit = static_cast<int>((rest + 2 * entries) % (4 * entries)) - 2 * entries;
        rest -= digit;
        digits_[step] = static_cast<std::int8_t>(negates ? -digit : digit);
        steps_ = std::max(steps_, step + 1);
      }
    }
  }
}

}  // namespace fftarena::kernels::fk20
