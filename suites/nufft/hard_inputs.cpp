#include "suites/nufft/hard_inputs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <fftarena/random.hpp>

namespace fftarena::nufft {
namespace {

using std::numbers::pi;

/// A kernel's error is largest at certain offsets within a cell, and at certain modes. Random
/// inputs average over those, and structured inputs do not, so their limit is this many times the
/// usual.
constexpr double structured_leniency = 2;

/// The first special places are 0, pi and -pi. A case with fewer points gets several inputs, so
/// that all three are tried.
constexpr Size essential_places = 3;

/// The next length with no prime factor above 5, which libraries choose for a fine grid.
Size smooth_length(Size min_length) {
  for (Size length = min_length + min_length % 2;; length += 2) {
    Size rest = length;
    for (const Size factor : {2, 3, 5}) {
      while (rest % factor == 0) {
        rest /= factor;
      }
    }
    if (rest == 1) {
      return length;
    }
  }
}

std::vector<double> periodic_places(const Problem& problem, int axis) {
  const double inside = with_real_type(problem.precision, []<class Real>(Real) -> double {
    return std::nextafter(std::numbers::pi_v<Real>, Real{0});
  });
  std::vector<double> places{0, pi, -pi, inside, -inside, -0.0, 1e-30, -1e-30, pi / 2, -pi / 4};
  const Size modes = problem.modes[axis];
  for (const Size cells :
       {modes, 2 * modes, smooth_length(2 * modes), smooth_length(5 * modes / 4)}) {
    // On lines of the grid, and half-way between two.
    for (const Size halves : {Size{1}, Size{2}, Size{-2}, cells / 3 * 2, cells - 1}) {
      places.push_back(
          std::clamp(pi * static_cast<double>(halves) / static_cast<double>(cells), -pi, pi));
    }
  }
  return places;
}

/// Type 3 has no period. The points' bounding box is kept, since it sets the size of the problem.
std::vector<double> places_in_box(const std::vector<double>& coordinates) {
  const auto [low, high] = std::ranges::minmax(coordinates);
  return {std::clamp(0.0, low, high), low, high, low / 2 + high / 2, low, high};
}

/// Moves the first points to special places: on all axes at once, and then on one at a time.
void move_points(const Problem& problem, Axes& axes, Size first_place) {
  for (int axis = 0; axis < std::ssize(axes) && !axes[axis].empty(); ++axis) {
    std::vector<double>& coordinates = axes[axis];
    const auto places =
        problem.type == Type::three ? places_in_box(coordinates) : periodic_places(problem, axis);
    const Size count = std::ssize(places);
    for (Size point = 0; point < std::min(std::ssize(coordinates), 2 * count); ++point) {
      if (point < count || point % std::ssize(axes) == axis) {
        coordinates[point] = rounded(problem, places[(first_place + point) % count]);
      }
    }
  }
}

Data on_special_points(const Problem& problem, const Data& data, Size first_place) {
  Geometry geometry = *data.geometry;
  move_points(problem, geometry.points, first_place);
  move_points(problem, geometry.targets, first_place);
  return {std::make_shared<Geometry>(std::move(geometry)), data.values};
}

/// Each member of the batch has at most three values that are not zero.
Data sparse(const Problem& problem, const Data& noise, CounterRandom random) {
  Data data{noise.geometry, Values(noise.values.size())};
  const Size count = problem.input_count();
  for (Size spike = 0; spike < 3 * problem.batch && count > 0; ++spike) {
    const Size place = spike / 3 * count + static_cast<Size>(random.bits(spike) % count);
    data.values[place] = noise.values[place];
  }
  return data;
}

/// The largest and smallest scales of the values. They leave a margin, because a kernel's weights
/// scale the values further.
std::pair<double, double> extreme_factors(const Problem& problem) {
  return with_real_type(problem.precision, [&]<class Real>(Real) {
    using Limits = std::numeric_limits<Real>;
    const int levels = std::ilogb(static_cast<double>(problem.input_count() + 1));
    return std::pair(std::ldexp(1.0, Limits::max_exponent - levels - 24),
                     0x1p23 * Limits::min() / Limits::epsilon());
  });
}

}  // namespace

bool is_small(const Problem& problem) {
  return problem.batch * (problem.points + problem.targets + problem.mode_count()) <= Size{1} << 17;
}

std::vector<HardInput> make_hard_inputs(const Ingredients& ingredients) {
  const auto& [problem, seed, second, elsewhere, scaled_noise] = ingredients;
  const auto [largest, smallest] = extreme_factors(problem);
  std::vector<HardInput> inputs{{"zeros", scaled_noise(0)},
                                {"large values", scaled_noise(largest)},
                                {"small values", scaled_noise(smallest)}};
  const auto add = [&](const char* family, Data data, double leniency) {
    const auto sample = CounterRandom(ingredients.seed, 7).bits(inputs.size());
    inputs.push_back({family, input_of(std::make_shared<Judge>(
                                  ingredients.second.task(), std::move(data), sample, leniency))});
  };
  if (is_small(problem)) {
    add("sparse", sparse(problem, second.data(), {seed, 8}), structured_leniency);
    // Even sound methods lose digits in spreading equal strengths. dist=coincident tests that.
    if (!problem.spreads()) {
      add("constant", {second.data().geometry, Values(elsewhere.values.size(), {0.75, -0.5})},
          structured_leniency);
    }
    if (problem.batch > 1) {
      const auto factor = [](Size member) { return std::array{0x1p30, 0x1p-30, 0.0}[member % 3]; };
      inputs.push_back(
          {"members of very different size", input_of(std::make_shared<Judge>(second, factor))});
    }
    add("other points", elsewhere, 1);
  }
  const Size step = std::max<Size>(problem.points, 1);
  for (Size first = 0; first < (problem.points > 0 ? essential_places : 1); first += step) {
    add("special points", on_special_points(problem, elsewhere, first),
        is_small(problem) ? structured_leniency : 1);
  }
  return inputs;
}

}  // namespace fftarena::nufft
