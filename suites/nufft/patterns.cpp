#include "suites/nufft/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fftarena::nufft {
namespace {

using std::numbers::pi;
constexpr double golden_turn = 2 * pi / std::numbers::phi;

/// The middle of one of `count` equal parts of [0, 1].
double share(Size part, Size count) {
  return (static_cast<double>(part) + 0.5) / static_cast<double>(count);
}

}  // namespace

Pattern::Pattern(const Problem& problem, Distribution distribution, Size count,
                 CounterRandom random)
    : problem_(problem),
      distribution_(distribution),
      count_(count),
      random_(random),
      longest_(std::ranges::max(problem.modes)),
      rotation_(pi * random.uniform<double>(0)) {}

std::array<double, max_axes> Pattern::at(Size point) const {
  if (distribution_ == Distribution::radial) {
    return on_spoke(point);
  }
  if (distribution_ == Distribution::spiral) {
    return on_spiral(point);
  }
  std::array<double, max_axes> place{};
  for (int axis = 0; axis < problem_.rank(); ++axis) {
    const Size draw = distribution_ == Distribution::coincident ? 0 : point;
    place[axis] = random_.uniform<double>(draw * max_axes + axis);
    if (distribution_ == Distribution::clustered) {
      const auto cells =
          static_cast<double>(problem_.modes[axis] * (problem_.is_one_step() ? 1 : 2));
      place[axis] = std::min(8 / cells, 0.5) * (place[axis] + 1);
    }
  }
  return place;
}

/// Spokes through the centre, a golden angle apart, each sampled twice for every mode.
std::array<double, max_axes> Pattern::on_spoke(Size point) const {
  const Size samples = std::min(2 * longest_, divide_up(count_, 16));
  const Size spoke = point / samples;
  const double radius = 2 * share(point % samples, samples) - 1;
  const double angle = rotation_ + static_cast<double>(spoke) * golden_turn;
  if (problem_.rank() < 3) {
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }
  const double height = share(spoke, divide_up(count_, samples));
  const double ring = radius * std::sqrt(1 - height * height);
  return {radius * height, ring * std::cos(angle), ring * std::sin(angle)};
}

/// Sixteen interleaved Archimedean spirals at a constant angular speed, whose turns together lie a
/// mode apart. In three dimensions, there is such a set in each of N planes.
std::array<double, max_axes> Pattern::on_spiral(Size point) const {
  constexpr Size arms = 16;
  const Size planes = problem_.rank() == 3 ? problem_.modes[0] : 1;
  const Size samples = divide_up(count_, arms * planes);
  const Size arm = point / samples;
  const double radius = share(point % samples, samples);
  const double turns = radius * static_cast<double>(longest_) / (2 * arms) + share(arm, arms);
  const double angle = rotation_ + 2 * pi * turns;
  if (problem_.rank() < 3) {
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }
  return {2 * share(arm / arms, planes) - 1, radius * std::cos(angle), radius * std::sin(angle)};
}

}  // namespace fftarena::nufft
