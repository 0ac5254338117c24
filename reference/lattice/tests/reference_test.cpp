#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>

#include "reference/lattice/gratings.hpp"
#include "reference/lattice/phase.hpp"

namespace fftarena::reference::lattice {
namespace {

using Components = std::array<Field, 3>;

Field tabulate(const Grid& grid, const std::function<double(double z, double y, double x)>& f) {
  Field field;
  for (int z = 0; z < grid.lengths[0]; ++z) {
    for (int y = 0; y < grid.lengths[1]; ++y) {
      for (int x = 0; x < grid.lengths[2]; ++x) {
        field.push_back(f(z * grid.spacing[0], y * grid.spacing[1], x * grid.spacing[2]));
      }
    }
  }
  return field;
}

Field noise(const Grid& grid, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  return tabulate(grid, [&](double, double, double) { return uniform(engine); });
}

Phase phase_of(const Grid& grid, const Components& k) {
  return least_squares_phase(grid, {k[0], k[1], k[2]}, 1e-14);
}

double distance(const Field& a, const Field& b) {
  REQUIRE(a.size() == b.size());
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum += (a[i] - b[i]) * (a[i] - b[i]);
  }
  return std::sqrt(sum / static_cast<double>(a.size()));
}

/// Adds D' w along the axis of length n with this stride, from D written out as a matrix.
void add_adjoint(Field& sum, const Field& w, Size n, Size stride, double factor) {
  std::vector<Field> d(n, Field(n));
  d[0][0] = d[n - 1][n - 2] = -1;
  d[0][1] = d[n - 1][n - 1] = 1;
  for (Size p = 1; p + 1 < n; ++p) {
    d[p][p - 1] = -0.5;
    d[p][p + 1] = 0.5;
  }
  for (Size node = 0; node < std::ssize(w); ++node) {
    const Size p = node / stride % n;
    for (Size q = 0; q < n; ++q) {
      sum[node] += factor * d[q][p] * w[node + (q - p) * stride];
    }
  }
}

TEST_CASE("a multilinear phase is recovered exactly, with zero mean and no misfit") {
  const Grid grid = GENERATE(Grid{{33, 40, 57}}, Grid{{4, 5, 6}}, Grid{{7, 4, 30}, {0.5, 3, 1}});
  Field expected = tabulate(grid, [](double z, double y, double x) {
    return 0.3 * x - 0.2 * y + 0.5 * z + 0.01 * x * y - 0.002 * x * y * z;
  });
  const double mean = std::reduce(expected.begin(), expected.end()) / double(expected.size());
  std::ranges::for_each(expected, [&](double& value) { value -= mean; });
  const Phase phase = phase_of(
      grid,
      {tabulate(grid, [](double, double y, double x) { return 0.5 - 0.002 * x * y; }),
       tabulate(grid, [](double z, double, double x) { return -0.2 + (0.01 - 0.002 * z) * x; }),
       tabulate(grid, [](double z, double y, double) { return 0.3 + (0.01 - 0.002 * z) * y; })});
  CHECK(distance(phase.values, expected) < 1e-12);
  CHECK(phase.misfit < 1e-24 * phase.wave);
}

TEST_CASE("a part of K that D' does not see changes the misfit alone") {
  const Grid grid{{9, 14, 11}};
  Components k{noise(grid, 1), noise(grid, 2), noise(grid, 3)};
  const Phase plain = phase_of(grid, k);
  const Field w = noise(grid, 4);
  add_adjoint(k[2], w, 14, 11, 5);
  add_adjoint(k[1], w, 11, 1, -5);
  const Phase curled = phase_of(grid, k);
  CHECK(distance(curled.values, plain.values) < 1e-13);
  CHECK(curled.misfit > 2 * plain.misfit);
}

TEST_CASE("no wave gives no phase") {
  const Grid grid{{4, 4, 4}};
  CHECK(phase_of(grid, {Field(64), Field(64), Field(64)}).values == Field(64));
}

TEST_CASE("a cell of known harmonics has them, with i along x") {
  const Grid cell{{5, 12, 8}, {1.0 / 5, 1.0 / 12, 1.0 / 8}};
  const Field samples = tabulate(cell, [](double, double y, double x) {
    return 7 + 3 * std::sin(2 * std::numbers::pi * (2 * x - y));
  });
  const Harmonics harmonics = cell_harmonics(samples, cell.lengths, 2);
  std::vector<std::complex<double>> expected(125);
  const auto at = [](int i, int j) { return 62 + 5 * j + i; };
  expected[at(0, 0)] = 0.5;
  expected[at(2, -1)] = {0, -0.25};
  expected[at(-2, 1)] = {0, 0.25};
  for (int m = 0; m < 125; ++m) {
    CHECK(std::abs(harmonics.coefficients.at(m) - expected[m]) < 1e-15);
  }
}

TEST_CASE("the sum equals that with a solve and a cosine for each harmonic") {
  const Grid grid{{4, 6, 5}};
  constexpr int upsample = 3;
  const Harmonics harmonics = cell_harmonics(noise({{6, 5, 7}}, 0), {6, 5, 7}, 2);
  std::array<Components, 3> g;
  Components phases;
  for (unsigned i = 0; i < 3; ++i) {
    g[i] = {noise(grid, 3 * i + 1), noise(grid, 3 * i + 2), noise(grid, 3 * i + 3)};
    phases[i] = phase_of(grid, g[i]).values;
  }
  Field expected(node_count(grid.lengths) * upsample * upsample * upsample);
  for (int m = 0; m < 125; ++m) {
    const std::array index{m % 5 - 2, m / 5 % 5 - 2, m / 25 - 2};
    Components k = g[0];
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t node = 0; node < k[axis].size(); ++node) {
        k[axis][node] =
            index[0] * g[0][axis][node] + index[1] * g[1][axis][node] + index[2] * g[2][axis][node];
      }
    }
    const Field phase = phase_of(grid, k).values;
    const Field grating = tabulate({{12, 18, 15}}, [&](double z, double y, double x) {
      // Hat functions, which are the trilinear weights.
      const Field weights = tabulate(grid, [&](double pz, double py, double px) {
        const auto hat = [](double fine, double last, double node) {
          return std::max(0.0, 1 - std::abs(std::min(fine / upsample, last) - node));
        };
        return hat(z, 3, pz) * hat(y, 5, py) * hat(x, 4, px);
      });
      const double angle = std::inner_product(phase.begin(), phase.end(), weights.begin(), 0.0);
      return std::abs(harmonics.coefficients[m]) *
             std::cos(angle + std::arg(harmonics.coefficients[m]));
    });
    std::ranges::transform(expected, grating, expected.begin(), std::plus());
  }
  CHECK(distance(sum_gratings(harmonics, phases, grid.lengths, upsample), expected) < 1e-13);
}

}  // namespace
}  // namespace fftarena::reference::lattice
