#include "suites/nufft/data.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "suites/nufft/patterns.hpp"

namespace fftarena::nufft {
namespace {

using std::numbers::pi;

class DataMaker {
 public:
  DataMaker(const Scenario& scenario, const Files& files, std::uint64_t seed, Input input)
      : scenario_(scenario),
        problem_(scenario.problem),
        files_(files),
        seed_(seed),
        is_main_(input == Input::main) {}

  [[nodiscard]] Data make() const {
    Geometry made{.points = files_.points ? read(*files_.points, problem_.points) : Axes{},
                  .targets = files_.targets ? read(*files_.targets, problem_.targets) : Axes{}};
    if (!files_.points) {
      made.points = generate(scenario_.distribution, problem_.points, 0, reaches(made.targets));
    }
    if (problem_.type == Type::three && !files_.targets) {
      const Axes period(problem_.rank(), {-pi, pi});
      made.targets = generate(Distribution::uniform, problem_.targets, 1,
                              reaches(files_.points ? made.points : period));
    }
    return {std::make_shared<Geometry>(std::move(made)), values()};
  }

 private:
  [[nodiscard]] CounterRandom random(unsigned stream) const {
    return {seed_, 2 * stream + (is_main_ ? 0 : 1)};
  }

  /// The half-width of the points on each axis: pi, or in type 3 the X or S that makes 2 X S / pi
  /// equal the modes, given the half-width of the other set of points.
  [[nodiscard]] std::vector<double> reaches(const Axes& other_side) const {
    std::vector<double> result(problem_.rank(), pi);
    for (std::size_t axis = 0; axis < other_side.size(); ++axis) {
      if (const double other = half_width(other_side[axis]); other > 1e-15) {
        result[axis] = pi * static_cast<double>(problem_.modes[axis]) / (2 * other);
      }
    }
    return result;
  }

  [[nodiscard]] Axes generate(Distribution distribution, Size count, unsigned stream,
                              const std::vector<double>& reach) const {
    // Type 3's points are shifted from the origin, so that a missing phase factor gives an error.
    // A cluster is off the origin already.
    const bool shifted = problem_.type == Type::three && distribution != Distribution::clustered;
    const Pattern pattern(problem_, distribution, count, random(stream));
    Axes axes(problem_.rank(), std::vector<double>(count));
#pragma omp parallel for if (count > 4096)
    for (Size point = 0; point < count; ++point) {
      const auto place = pattern.at(point);
      for (int axis = 0; axis < problem_.rank(); ++axis) {
        axes[axis][point] = rounded(problem_, reach[axis] * (place[axis] + (shifted ? 0.25 : 0)));
      }
    }
    return axes;
  }

  [[nodiscard]] Axes read(const PointFile& file, Size count) const {
    Axes axes(problem_.rank(), std::vector<double>(count));
#pragma omp parallel for if (count > 4096)
    for (Size point = 0; point < count; ++point) {
      for (int axis = 0; axis < problem_.rank(); ++axis) {
        long double x = file.at(point, axis);
        if (scenario_.units != Units::radians) {
          const long double period = scenario_.units == Units::grid ? problem_.modes[axis] : 1;
          x = 2 * std::numbers::pi_v<long double> * std::remainder(x, period) / period;
        }
        axes[axis][is_main_ ? point : count - 1 - point] = rounded(problem_, is_main_ ? x : -x);
      }
    }
    return axes;
  }

  [[nodiscard]] Values values() const {
    Values result(problem_.batch * problem_.input_count(), 1);
    if (is_main_ && !files_.values && scenario_.distribution == Distribution::coincident) {
      return result;
    }
    const CounterRandom noise = random(2);
    const NpyArray* given = is_main_ && files_.values ? &*files_.values : nullptr;
    const Size count = problem_.input_count();
    const bool has_batch_last = files_.has_batch_last(problem_);
    with_real_type(problem_.precision, [&]<class Real>(Real) {
#pragma omp parallel for if (result.size() > 4096)
      for (Size i = 0; i < std::ssize(result); ++i) {
        result[i] = given != nullptr
                        ? std::complex<Real>(given->at(
                              has_batch_last ? i % count * problem_.batch + i / count : i))
                        : std::complex{noise.uniform<Real>(2 * i), noise.uniform<Real>(2 * i + 1)};
      }
    });
    return result;
  }

  const Scenario& scenario_;
  const Problem& problem_;
  const Files& files_;
  std::uint64_t seed_;
  bool is_main_;
};

}  // namespace

Data make_data(const Scenario& scenario, const Files& files, std::uint64_t seed, Input input) {
  return DataMaker(scenario, files, seed, input).make();
}

double half_width(const std::vector<double>& coordinates) {
  if (coordinates.empty()) {
    return 0;
  }
  const auto [low, high] = std::ranges::minmax(coordinates);
  return high / 2 - low / 2;
}

}  // namespace fftarena::nufft
