#include "impls/fk20/kernels/arithmetic/multiplier.hpp"

#include <algorithm>

#include "impls/fk20/kernels/arithmetic/halves.hpp"

namespace fftarena::kernels::fk20 {

Multiplier::Multiplier(const Fr& scalar) : value_(scalar.value()) {
  const bool negates = is_in_upper_half<ModulusR>(value_);
  const auto halves = halves_of(negates ? (-scalar).value() : value_);
  for (int half = 0; half < 2; ++half) {
    auto rest = std::bit_cast<__uint128_t>(halves[half]);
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
