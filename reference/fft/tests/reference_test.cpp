#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <limits>

#include "reference/fft/direct_sum.hpp"
#include "reference/fft/projection.hpp"
#include "reference/fft/trigonometric.hpp"

using namespace fftarena::reference;

namespace {

using Array = std::vector<std::complex<long double>>;

/// Values that a double holds exactly.
Array noise(Size count, bool is_complex = true) {
  std::mt19937_64 random(count);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Array values(count);
  for (auto& value : values) {
    value = {uniform(random), is_complex ? uniform(random) : 0};
  }
  return values;
}

template <class Real = long double>
Array transformed(const Lengths& lengths, int sign, const Array& x) {
  std::vector<std::complex<Real>> data(x.begin(), x.end());
  transform(lengths, std::ssize(x) / product(lengths), sign, data.data());
  return {data.begin(), data.end()};
}

long double relative_error(const Array& values, const Array& expected) {
  long double error = 0;
  long double norm = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    error += std::norm(values[i] - expected[i]);
    norm += std::norm(expected[i]);
  }
  return std::sqrt(error / norm);
}

/// Projection's estimate of how far y is from the transform of x.
template <class Real>
long double estimate(const Lengths& lengths, int sign, const Array& x, const Array& y,
                     Storage x_storage = Storage::whole, Storage y_storage = Storage::whole) {
  const auto reader = [&](const Array& array) {
    return [&](const Run& run, std::complex<double>* values) {
      std::copy_n(array.begin() + run.row * lengths.back() + run.begin, run.count, values);
    };
  };
  const Projection<Real> projection(lengths, sign, 11);
  const auto input = projection.of_input(1, x_storage, reader(x)).front();
  const auto output = projection.of_output(1, y_storage, reader(y)).front();
  return projection.error_norm(input, output) / projection.answer_norm(input);
}

Lengths any_shape() {
  // Axes above 4096 get chirps; these cover both parities, in the last place and before it.
  return GENERATE(Lengths{1}, Lengths{2}, Lengths{7, 1}, Lengths{24, 16, 20}, Lengths{5, 9, 7},
                  Lengths{4096}, Lengths{4097}, Lengths{8192}, Lengths{300007}, Lengths{3, 5002},
                  Lengths{4099, 6}, Lengths{2, 4100, 3});
}

}  // namespace

TEST_CASE("the direct sum has the sign and the order of the definition") {
  const Array y = direct_sum({2, 4}, -1, {0, 1, 0, 0, 0, 0, 0, 0});
  const Array row{{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
  CHECK(relative_error({y.begin(), y.begin() + 4}, row) < 1e-18L);
  CHECK(relative_error({y.begin() + 4, y.end()}, row) < 1e-18L);
}

TEMPLATE_TEST_CASE("FFTW agrees with the direct sum", "", double, long double) {
  const Lengths lengths =
      GENERATE(Lengths{1}, Lengths{2}, Lengths{256}, Lengths{360}, Lengths{1009}, Lengths{12, 17},
               Lengths{5, 1, 6}, Lengths{4, 9, 10});
  const int sign = GENERATE(-1, 1);
  CAPTURE(lengths, sign);
  const Size points = product(lengths);
  const Array x = noise(2 * points);
  const Array y = transformed<TestType>(lengths, sign, x);
  CHECK(relative_error({y.begin() + points, y.end()},
                       direct_sum(lengths, sign, {x.begin() + points, x.end()})) <
        20 * std::numeric_limits<TestType>::epsilon());
}

TEST_CASE("a half spectrum completes to the whole") {
  const Lengths lengths = GENERATE(Lengths{1}, Lengths{8}, Lengths{3, 7}, Lengths{4, 5, 6});
  const Array whole = transformed(lengths, -1, noise(2 * product(lengths), false));
  Array half = whole;
  for (Size i = 0; i < std::ssize(half); ++i) {
    half[i] *= i % lengths.back() > lengths.back() / 2 ? 0 : 1;
  }
  complete_half_spectrum(lengths, 2, half.data());
  CHECK(relative_error(half, whole) < 1e-18L);
}

TEST_CASE("projection finds only the rounding of a right answer") {
  const Lengths lengths = any_shape();
  const int sign = GENERATE(-1, 1);
  CAPTURE(lengths, sign);
  const Array x = noise(product(lengths));
  const Array y = transformed(lengths, sign, x);
  // Rounding y to double is an error of 5e-17.
  CHECK(estimate<long double>(lengths, sign, x, y) < 1e-16L);
  CHECK(estimate<double>(lengths, sign, x, y) < 1e-13L);
}

TEST_CASE("projection extends a half spectrum on either side") {
  const Lengths lengths = any_shape();
  CAPTURE(lengths);
  const Array real = noise(product(lengths), false);
  const Array spectrum = transformed(lengths, -1, real);
  CHECK(estimate<long double>(lengths, -1, real, spectrum, Storage::whole, Storage::half_spectrum) <
        1e-16L);
  CHECK(estimate<long double>(lengths, 1, spectrum, transformed(lengths, 1, spectrum),
                              Storage::half_spectrum, Storage::whole) < 2e-16L);
}

TEST_CASE("projection measures an error, whether spread or in one element") {
  const Lengths lengths = any_shape();
  CAPTURE(lengths);
  const Size points = product(lengths);
  const Array x = noise(points);
  const Array right = transformed(lengths, -1, x);

  const Array rounded = [&] {
    Array y = right;
    for (auto& value : y) {
      value += value * std::polar(1e-7L, 1e3L * value.real());
    }
    return y;
  }();
  const long double ratio =
      estimate<double>(lengths, -1, x, rounded) / relative_error(rounded, right);
  CHECK(ratio > 0.5L);
  CHECK(ratio < 1.7L);

  for (const Size position : {Size{0}, points / 3, points - 1}) {
    Array y = right;
    y[position] *= 1.01L;
    CHECK(std::abs(estimate<double>(lengths, -1, x, y) / relative_error(y, right) - 1) < 1e-6L);
  }
}

TEST_CASE("each DCT and DST is the sum that SciPy documents") {
  const bool is_sine = GENERATE(false, true);
  const int type = GENERATE(1, 2, 3, 4);
  const Size n = GENERATE(2, 3, 8, 46);
  const auto weight = [&](long double j, long double k) -> long double {
    const long double step = std::numbers::pi_v<long double> / n;
    const long double alternating = std::fmod(k, 2) == 0 ? 1 : -1;
    const bool is_last = j == n - 1;
    switch (type + 4 * int{is_sine}) {
      case 1:
        return (j == 0 || is_last ? 1 : 2) * std::cos(step * n * j * k / (n - 1));
      case 2:
        return 2 * std::cos(step * k * (j + 0.5));
      case 3:
        return j == 0 ? 1 : 2 * std::cos(step * (k + 0.5) * j);
      case 4:
        return 2 * std::cos(step * (k + 0.5) * (j + 0.5));
      case 5:
        return 2 * std::sin(step * n * (k + 1) * (j + 1) / (n + 1));
      case 6:
        return 2 * std::sin(step * (k + 1) * (j + 0.5));
      case 7:
        return is_last ? alternating : 2 * std::sin(step * (k + 0.5) * (j + 1));
      default:
        return 2 * std::sin(step * (k + 0.5) * (j + 0.5));
    }
  };
  // Enough members for more than one block of lines.
  const Size members = n == 8 ? 20001 : 3;
  const Array x = noise(members * n, false);
  Array y = x;
  TrigonometricTransform<long double>({n}, members, {is_sine, type, false})(y.data());
  Array expected(n);
  for (Size k = 0; k < n; ++k) {
    for (Size j = 0; j < n; ++j) {
      expected[k] += x[(members - 1) * n + j] * weight(j, k);
    }
  }
  CHECK(relative_error(Array(y.end() - n, y.end()), expected) < 1e-17);
}
