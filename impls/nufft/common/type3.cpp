#include "impls/nufft/common/type3.hpp"

#include <algorithm>
#include <stdexcept>

#include "impls/nufft/common/fine_grid.hpp"

namespace fftarena::nufft {
namespace {

/// Halves are added, since the sum itself may overflow.
double middle(Interval interval) {
  return interval.low / 2 + interval.high / 2;
}

/// From the rounded middle, which may lie to one side.
double reach(Interval interval) {
  return std::max(interval.high - middle(interval), middle(interval) - interval.low);
}

}  // namespace

Type3Axis type3_axis(Interval sources, Interval targets, int width) {
  constexpr double pi = std::numbers::pi;
  const double source_reach = reach(sources);
  double target_reach = reach(targets);
  const double product = std::max(source_reach * target_reach, 1.0);
  const double least = std::max(4 * product / pi + width + 1, 2.0 * width);
  if (least > static_cast<double>(longest_fine_axis) / 2) {
    throw std::runtime_error("the sources and the targets span too much for a fine grid");
  }
  // Boxes whose product is below 1 are enlarged. The bounds keep both scales finite.
  if (source_reach * target_reach < 1) {
    target_reach = std::max(target_reach, 1 / std::max(source_reach, 1e-300));
  }
  const Size length = smooth_length(static_cast<Size>(std::ceil(least)));
  // A cell of the first grid spans pi / (2 S), so that the targets reach a quarter of a period.
  return {.length = length,
          .source = {middle(sources), target_reach / (pi / 2 * static_cast<double>(length)), 0},
          .target = {middle(targets), 0.25 / target_reach, 0}};
}

}  // namespace fftarena::nufft
