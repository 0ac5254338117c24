#include "suites/lattice/waves.hpp"

#include <numbers>

namespace fftarena::lattice {
namespace {

using std::numbers::pi;

/// Components along the axes u, v and w, by default x, y and z. Waves turn about w, from u to v.
using Vector = std::array<double, 3>;

/// `about` is 0, 1 or 2, for u, v or w.
void rotate(Vector& vector, int about, double angle) {
  double& a = vector[(about + 1) % 3];
  double& b = vector[(about + 2) % 3];
  const double turned = a * std::cos(angle) - b * std::sin(angle);
  b = a * std::sin(angle) + b * std::cos(angle);
  a = turned;
}

class Formulas {
 public:
  explicit Formulas(const Scenario& scenario)
      : scenario_(scenario),
        shortest_(static_cast<double>(std::ranges::min(scenario.problem.grid))),
        centre_(scenario.kind == Kind::round ? shortest_ / 2 : 0) {
    Vector nearest{};
    Vector farthest{};
    for (int i = 0; i < 3; ++i) {
      spacing_[i] = scenario.problem.spacing[2 - component(i)];
      last_[i] = static_cast<double>(scenario.problem.grid[2 - component(i)] - 1);
      nearest[i] = HUGE_VAL;
      for (int node = 0; node <= last_[i]; ++node) {
        nearest[i] = std::min(nearest[i], std::abs(from_centre(i, node)));
        farthest[i] = std::max(farthest[i], std::abs(from_centre(i, node)));
      }
    }
    min_radius_ = std::hypot(nearest[0], nearest[1]);
    max_radius_ = std::hypot(farthest[0], farthest[1]);
  }

  /// Which of x, y and z is u, v or w.
  [[nodiscard]] int component(int i) const { return (i + 3 - scenario_.axis) % 3; }

  [[nodiscard]] double min_period() const {
    if (scenario_.period == Period::varying) {
      return std::max(2.0, std::floor(shortest_ / 10));
    }
    return scenario_.period == Period::number ? scenario_.period_length : shortest_ / 4;
  }

  [[nodiscard]] double period(const Vector& node) const {
    if (scenario_.period != Period::varying || max_radius_ == min_radius_) {
      return min_period();
    }
    const double radius = std::hypot(from_centre(0, node[0]), from_centre(1, node[1]));
    return min_period() +
           std::floor(shortest_ / 4) * (radius - min_radius_) / (max_radius_ - min_radius_);
  }

  /// The directions of the three waves. Without any rotation, they are u, v and w.
  [[nodiscard]] std::array<Vector, 3> directions(const Vector& node) const {
    const double t = angle(node);
    const double qt = scenario_.q * t;
    std::array<Vector, 3> result{
        {{std::cos(t), std::sin(t), 0}, {-std::sin(qt), std::cos(qt), 0}, {0, 0, 1}}};
    for (int about = 0; about < 2 && scenario_.kind == Kind::twist; ++about) {
      for (Vector& direction : result) {
        rotate(direction, about, pi / 6 * node[about] / last_[about]);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] double from_centre(int i, double node) const {
    return (node - centre_) * spacing_[i] + 1;
  }

  [[nodiscard]] double angle(const Vector& node) const {
    switch (scenario_.kind) {
      case Kind::bend:
        return std::atan2(node[1] * spacing_[1] + 1, node[0] * spacing_[0] + 1);
      case Kind::round:
        return std::atan2((node[1] - last_[1] / 2) * spacing_[1],
                          (node[0] - last_[0] / 2) * spacing_[0]);
      case Kind::twist:
        return pi / 3 * node[2] / last_[2];
      default:
        return 0;
    }
  }

  const Scenario& scenario_;
  double shortest_;
  double centre_;
  Vector spacing_ = {};
  Vector last_ = {};
  double min_radius_ = 0;
  double max_radius_ = 0;
};

}  // namespace

std::vector<double> generate_waves(const Scenario& scenario, const Files& files) {
  const Formulas formulas(scenario);
  const Lengths& n = scenario.problem.grid;
  const Size count = node_count(n);
  const NpyArray* periods =
      scenario.period == Period::file && files.period ? &*files.period : nullptr;
  std::vector<double> waves(9 * count);
#pragma omp parallel for
  for (Size i = 0; i < count; ++i) {
    const std::array xyz{i % n[2], i / n[2] % n[1], i / n[2] / n[1]};
    Vector node{};
    for (int axis = 0; axis < 3; ++axis) {
      node[axis] = static_cast<double>(xyz[formulas.component(axis)]);
    }
    const double period =
        periods != nullptr ? static_cast<double>(periods->at(i).real()) : formulas.period(node);
    const auto directions = formulas.directions(node);
    for (int g = 0; g < 3; ++g) {
      for (int axis = 0; axis < 3; ++axis) {
        waves[(3 * formulas.component(g) + formulas.component(axis)) * count + i] =
            2 * pi / period * directions[g][axis];
      }
    }
  }
  return waves;
}

double max_periods(const Scenario& scenario, const Files& files) {
  const Problem& problem = scenario.problem;
  const double diagonal = std::hypot(problem.extent(0), problem.extent(1), problem.extent(2));
  if (files.waves) {
    return diagonal * std::numbers::sqrt3 * static_cast<double>(files.waves->largest_part()) / 2 /
           pi;
  }
  double shortest = files.period ? HUGE_VAL : Formulas(scenario).min_period();
  for (Size i = 0; files.period && i < files.period->count(); ++i) {
    shortest = std::min(shortest, static_cast<double>(files.period->at(i).real()));
  }
  return diagonal / shortest;
}

}  // namespace fftarena::lattice
