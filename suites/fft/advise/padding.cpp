#include "suites/fft/advise/padding.hpp"

#include <algorithm>
#include <array>

namespace fftarena::fft {
namespace {

/// A way to pad one axis: to the first length from here on with no prime factor above `largest`,
/// that is a multiple of `step`, after passing over `skip` such lengths.
struct Rule {
  Size largest;
  Size step;
  Size skip;
};

/// Libraries have their best kernels for 2, 3, 5 and 7, and vectors like multiples of 8. A power of
/// two is not always the answer, since its strides collide in caches; hence the runners-up.
constexpr std::array<Rule, 12> rules{{{7, 2, 0},
                                      {2, 1, 0},
                                      {5, 2, 0},
                                      {13, 1, 0},
                                      {7, 8, 0},
                                      {3, 2, 0},
                                      {7, 2, 1},
                                      {5, 2, 1},
                                      {7, 8, 1},
                                      {7, 1, 0},
                                      {13, 2, 1},
                                      {3, 2, 1}}};

/// Beyond this factor in points, not even the slowest algorithm for a prime loses.
constexpr Size most_growth = 8;

Size pad(Size length, const Rule& rule) {
  const Size step = length < 4 * rule.step ? 1 : rule.step;
  auto lengths = smooth_lengths(length, 4 * length, rule.largest);
  std::erase_if(lengths, [&](Size n) { return n % step != 0; });
  return length == 1 ? 1 : lengths.at(rule.skip);
}

}  // namespace

std::vector<std::vector<Size>> padded_shapes(const Problem& problem, Size most) {
  std::vector<std::vector<Size>> shapes;
  for (const Rule& rule : rules) {
    std::vector<Size> shape;
    Size points = 1;
    for (const Size length : problem.lengths()) {
      shape.push_back(pad(length, rule));
      points *= shape.back();
    }
    if (std::ssize(shapes) < most && points > problem.points() &&
        points <= most_growth * problem.points() && std::ranges::count(shapes, shape) == 0) {
      shapes.push_back(std::move(shape));
    }
  }
  return shapes;
}

}  // namespace fftarena::fft
