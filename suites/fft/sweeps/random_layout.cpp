#include "suites/fft/sweeps/random_layout.hpp"

#include <numeric>
#include <vector>

#include <fmt/format.h>

#include <fftarena/random.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::fft {
namespace {

/// The standard library's distributions differ between its makers.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t stream) : random_(seed, stream) {}

  Size between(Size low, Size high) {
    return low + static_cast<Size>(random_.bits(throws_++) % (high - low + 1));
  }
  bool chance(Size percent) { return between(1, 100) <= percent; }

 private:
  CounterRandom random_;
  std::uint64_t throws_ = 0;
};

/// Each axis spans those inside it, so no two elements share a place.
std::vector<Size> random_strides(Dice& dice, const std::vector<Size>& lengths) {
  std::vector<std::size_t> order(lengths.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (dice.chance(30)) {
    for (Size i = std::ssize(order) - 1; i > 0; --i) {
      std::swap(order[i], order[dice.between(0, i)]);
    }
  }
  std::vector<Size> strides(lengths.size());
  Size stride = dice.chance(50) ? 1 : dice.between(2, 3);
  for (const std::size_t axis : order) {
    strides[axis] = stride;
    stride *= lengths[axis] + (dice.chance(33) ? 1 : 0);
  }
  return strides;
}

}  // namespace

std::string random_layout(std::uint64_t seed, std::uint64_t index) {
  Dice dice(seed, index);
  const bool in_place = dice.chance(50);
  const bool real = dice.chance(50);
  std::string text{in_place ? 'i' : 'o', real ? 'r' : 'c', dice.chance(50) ? 'f' : 'b'};

  // The batch's axes, then the transform's.
  const Size batch_rank = dice.between(0, 4) / 2;
  std::vector<Size> lengths(batch_rank + dice.between(1, 3));
  for (Size i = 0; i < std::ssize(lengths); ++i) {
    lengths[i] = i < batch_rank ? dice.between(2, 4) : dice.between(1, 24);
  }
  // In place, a real transform has the one layout that every library means by it.
  const bool padded = in_place && real;
  const bool strided = !padded && dice.chance(40);
  const auto in_strides = random_strides(dice, lengths);
  const auto out_strides = in_place && dice.chance(70) ? in_strides : random_strides(dice, lengths);
  const auto spell = [&](Size begin, Size end) {
    for (Size i = begin; i < end; ++i) {
      text += fmt::format("{}{}", i > begin ? "x" : "", lengths[i]);
      text += strided ? fmt::format(":{}:{}", in_strides[i], out_strides[i]) : "";
    }
  };
  spell(batch_rank, std::ssize(lengths));
  if (batch_rank > 0) {
    text += !padded && dice.chance(33) ? 'v' : '*';
    spell(0, batch_rank);
  }
  return dice.chance(25) ? fmt::format("{},offset={}", text, dice.between(1, 2)) : text;
}

}  // namespace fftarena::fft
