#include <numeric>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "impls/lattice/kernels/cell.hpp"
#include "impls/lattice/kernels/eigenbasis.hpp"
#include "impls/lattice/kernels/folding.hpp"
#include "impls/lattice/kernels/gratings.hpp"

namespace fftarena::kernels::lattice {
namespace {

using Vector = std::vector<double>;

/// D'D f, from D's rows.
Vector normal_product(const Vector& f) {
  const int n = static_cast<int>(f.size());
  Vector result(n);
  for (int row = 0; row < n; ++row) {
    const int from = std::max(row - 1, 0);
    const int to = std::min(row + 1, n - 1);
    const double term = (f[to] - f[from]) / ((to - from) * (to - from));
    result[to] += term;
    result[from] -= term;
  }
  return result;
}

Vector unfolded(const Vector& half, int n, int parity) {
  Vector whole(n);
  for (int node = 0; node < half_length(n); ++node) {
    whole[mirror(node, n)] = parity == 0 ? half[node] : -half[node];
    whole[node] = half[node];
  }
  return whole;
}

template <class Real>
double worst_sine_or_cosine() {
  double worst = 0;
  for (int i = -20000; i <= 20000; ++i) {
    const auto angle = static_cast<Real>(i * std::abs(i) * 1.7e-5);
    Real cosine = 0;
    Real sine = 0;
    cosine_and_sine<Real>(angle, cosine, sine);
    const double error =
        std::hypot(cosine - std::cos(double{angle}), sine - std::sin(double{angle}));
    REQUIRE(std::isfinite(error));
    worst = std::max(worst, error / (3 + std::abs(angle)));
  }
  return worst / std::numeric_limits<Real>::epsilon();
}

/// A weight of a cell whose samples span [0, 1], straight from its definition.
long double exact_weight(const Vector& samples, Node n, Node terms) {
  std::array<std::vector<long double>, 3> factors;
  for (int axis = 0; axis < 3; ++axis) {
    const int term = terms[axis];
    const int multiple = (term + 1) / 2;
    for (int j = 0; j < n[axis]; ++j) {
      const long double angle = 2 * std::numbers::pi_v<long double> * multiple * j / n[axis];
      const long double wave = term % 2 == 1 ? std::cos(angle) : std::sin(angle);
      factors[axis].push_back((term == 0 ? 1 : 2 * wave) / n[axis]);
    }
  }
  long double sum = 0;
  for (Size i = 0; i < volume(n); ++i) {
    const Node node = node_at(i, n);
    sum += samples[i] * factors[0][node[0]] * factors[1][node[1]] * factors[2][node[2]];
  }
  return sum;
}

}  // namespace

TEST_CASE("a cell's weights are right to a rounding or two, however long an axis is") {
  const auto [lengths, order] = GENERATE(table<Lengths, int>({{{3, 3, 3}, 1},
                                                              {{11, 12, 13}, 5},
                                                              {{33, 7, 67}, 2},
                                                              {{3, 3, 20011}, 1},
                                                              {{9000, 3, 4}, 1}}));
  const Node n = extents(lengths);
  std::mt19937_64 random(1);
  Vector samples(volume(n));
  std::ranges::generate(samples, [&] { return std::ldexp(random() >> 11, -53); });
  samples[1] = 0;
  samples[2] = 1;
  const Vector weights = cell_weights(samples.data(), lengths, order);
  const Node sides{{2 * order + 1, 2 * order + 1, 2 * order + 1}};
  REQUIRE(std::ssize(weights) == volume(sides));
  for (Size i = 0; i < volume(sides); ++i) {
    REQUIRE(std::abs(weights[i] - exact_weight(samples, n, node_at(i, sides))) < 3e-16);
  }
}

TEST_CASE("D'D is the ring's Laplacian") {
  const int n = GENERATE(range(4, 14));
  Vector f(n);
  for (int node = 0; node < n; ++node) {
    f[node] = std::ldexp(1, 2 * node);
  }
  const Vector expected = normal_product(f);
  for (int place = 0; place < n; ++place) {
    const int last = (place + n - 1) % n;
    const int node = ring_node(place, n);
    CHECK(ring_place(node, n) == place);
    CHECK(link_weight(last, n) * (f[node] - f[ring_node(last, n)]) +
              link_weight(place, n) * (f[node] - f[ring_node((place + 1) % n, n)]) ==
          expected[node]);
  }
}

TEST_CASE("the two parities make an orthonormal basis of eigenvectors") {
  const int n = GENERATE(range(4, 24), 57, 130, 256, 399);
  CAPTURE(n);
  std::vector<Vector> all;
  for (int parity = 0; parity < 2; ++parity) {
    const Eigenbasis basis = eigenbasis(n, parity);
    for (std::size_t j = 0; j < basis.values.size(); ++j) {
      const Vector& vector = all.emplace_back(unfolded(basis.vectors[j], n, parity));
      const Vector product = normal_product(vector);
      double square = 0;
      for (int node = 0; node < n; ++node) {
        square += std::pow(product[node] - basis.values[j] * vector[node], 2);
      }
      REQUIRE(std::sqrt(square) < 1e-15);
    }
  }
  REQUIRE(std::ssize(all) == n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j <= i; ++j) {
      const double dot = std::inner_product(all[i].begin(), all[i].end(), all[j].begin(), 0.0);
      REQUIRE(std::abs(dot - (i == j ? 1 : 0)) < 1e-13);
    }
  }
}

TEST_CASE("sines and cosines are as accurate as their angles") {
  CHECK(worst_sine_or_cosine<float>() < 1.5);
  CHECK(worst_sine_or_cosine<double>() < 1.5);
}

}  // namespace fftarena::kernels::lattice
