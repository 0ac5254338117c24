#include "impls/nufft/kernels/type3.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/runtime/errors.hpp>

#include "impls/nufft/kernels/fine_grid.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// Halves are added, since the sum itself may overflow.
double middle(Extent extent) {
  return extent.low / 2 + extent.high / 2;
}

/// The largest distance from the middle, which rounding may have moved to one side.
double reach(Extent extent) {
  return std::max(extent.high - middle(extent), middle(extent) - extent.low);
}

}  // namespace

Type3Axis type3_axis(Extent sources, Extent targets, int width) {
  constexpr double pi = std::numbers::pi;
  const double source_reach = reach(sources);
  double target_reach = reach(targets);
  const double product = std::max(source_reach * target_reach, 1.0);
  const double min_length = std::max(4 * product / pi + width + 1, 2.0 * width);
  if (min_length > static_cast<double>(max_fine_length) / 2) {
    throw Unsupported(fmt::format(
        "points that span {:g} and targets that span {:g} need over 2^30 fine cells on an axis",
        2 * source_reach, 2 * target_reach));
  }
  if (std::isinf(std::max(-sources.low, sources.high) * std::max(-targets.low, targets.high))) {
    throw Unsupported("the product of a point and a target overflows double precision");
  }
  // If X S is below 1, S is raised to 1 / X. The bound on X keeps both scales finite.
  if (source_reach * target_reach < 1) {
    target_reach = std::max(target_reach, 1 / std::max(source_reach, 1e-300));
  }
  const Size length = smooth_length(static_cast<Size>(std::ceil(min_length)));
  // A cell of the first grid spans pi / (2 S), so that the targets reach a quarter of a period.
  return {.length = length,
          .source = {middle(sources), target_reach / (pi / 2 * static_cast<double>(length)), 0},
          .target = {middle(targets), 0.25 / target_reach, 0}};
}

}  // namespace fftarena::kernels::nufft
