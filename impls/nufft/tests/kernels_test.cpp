#include <algorithm>
#include <complex>
#include <ranges>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include <fftarena/random.hpp>

#include "impls/nufft/kernels/fine_grid.hpp"
#include "impls/nufft/kernels/type3.hpp"

namespace fftarena::kernels::nufft {
namespace {

constexpr long double pi = std::numbers::pi_v<long double>;

TEST_CASE("the width follows the tolerance, also at exact powers of ten") {
  const std::array tolerances{1e-1, 1e-2,  1e-3,  1e-4,  1e-5,  1e-6,  1e-7, 1e-8,
                              1e-9, 1e-10, 1e-11, 1e-12, 1e-13, 1e-14, 1e-15};
  for (int i = 0; i < std::ssize(tolerances); ++i) {
    CHECK(kernel_for(tolerances.at(i)).width == i + 2);
    CHECK(kernel_for(0.99 * tolerances.at(i)).width == std::min(i + 3, max_width));
  }
  CHECK(kernel_for(1e-3).beta == 4 * 2.38);
  CHECK(kernel_for(1e-9).beta == 10 * 2.30);
}

TEST_CASE("the polynomials are closer to the kernel than its tolerance needs") {
  const double tolerance = std::pow(10.0, -GENERATE(range(1, 15)));
  const Kernel kernel = kernel_for(tolerance);
  const auto polynomials = fit_polynomials(kernel, horner_terms(kernel.width));
  double worst = 0;
  for (int j = 0; j < kernel.width; ++j) {
    for (int i = 1; i < 200; ++i) {
      const long double offset = i / 200.0L;
      double value = 0;
      for (const double term : std::views::reverse(polynomials[j])) {
        value = value * static_cast<double>(2 * offset - 1) + term;
      }
      const long double exact = kernel.at(offset + j - kernel.width / 2.0L);
      worst = std::max(worst, static_cast<double>(std::abs(value - exact)));
    }
  }
  CHECK(worst < tolerance / 5);
}

TEST_CASE("the kernel's transform agrees with a plain sum") {
  const Kernel kernel = kernel_for(GENERATE(1e-2, 1e-5, 1e-9, 1e-15));
  const KernelTransform transform(kernel);
  for (const double v : {0.0, -0.3, 1.0, std::numbers::pi / 2}) {
    constexpr int steps = 100000;
    long double sum = 0;
    for (int i = 0; i < steps; ++i) {
      const long double t = (i + 0.5L) / steps * kernel.width / 2;
      sum += kernel.at(t) * std::cos(v * t) * kernel.width / steps;
    }
    // The midpoint rule is only as good as the kernel is small at its edge.
    CHECK(std::abs(transform(v) / sum - 1) < 3e-15 + 1e-6 * std::exp(-kernel.beta));
  }
}

TEST_CASE("the Bessel kernel's transform has its closed form") {
  fftarena_nufft_problem given{};
  given.type = FFTARENA_NUFFT_TYPE1;
  given.tolerance = GENERATE(1e-2, 1e-5, 1e-9, 1e-14);
  const Problem problem(given);
  const Kernel kernel = kernel_for(problem, Profile::bessel);
  CHECK(kernel.width == kernel_for(problem.tolerance).width + (problem.tolerance < 1e-9 ? 1 : 0));
  const KernelTransform transform(kernel);
  for (const long double v : {0.0L, 0.7L, pi / 2}) {
    const long double beta = kernel.beta;
    const long double root = std::sqrt(beta * beta - v * v * kernel.width * kernel.width / 4);
    const long double exact = kernel.width * std::sinh(root) / root / std::cyl_bessel_il(0, beta);
    CHECK(std::abs(transform(static_cast<double>(v)) / exact - 1) < 3e-15);
  }
}

TEST_CASE("fine lengths are the least that are even and smooth") {
  const auto qualifies = [](Size n) {
    const bool even = n % 2 == 0;
    for (const Size factor : {2, 3, 5}) {
      while (n % factor == 0) {
        n /= factor;
      }
    }
    return even && n == 1;
  };
  for (Size least = 1, expected = 2; least < 5000; ++least) {
    while (expected < least || !qualifies(expected)) {
      ++expected;
    }
    REQUIRE(smooth_length(least) == expected);
  }
  CHECK(fine_lengths({1, 128, 7 * 11}, kernel_for(1e-5)) == std::vector<Size>{12, 256, 160});
}

TEST_CASE("folding loses nothing at any distance from the origin") {
  const CounterRandom random(1, 0);
  for (int i = 0; i < 2000; ++i) {
    const double x = std::ldexp(random.uniform<double>(i), i % 2 == 0 ? i % 64 : i / 2);
    const auto exact = std::polar(1.0L, static_cast<long double>(x));
    REQUIRE(std::abs(std::polar(1.0L, 2 * pi * Fold{}.periods(x)) - exact) < 1e-15);
    const auto [first, offset] = Fold{}.footprint(x, 12, 6);
    REQUIRE((first >= 0 && first < 12 && offset >= 0 && offset <= 1));
    REQUIRE(std::abs(std::polar(1.0L, 2 * pi * (first + 3.0L - offset) / 12) - exact) < 2e-15);
  }
}

TEST_CASE("positions and wave numbers are each other's inverse") {
  for (const Order order : {Order::centred, Order::fft}) {
    for (int modes = 1; modes < 8; ++modes) {
      for (int k = -(modes / 2); k <= (modes - 1) / 2; ++k) {
        const int position = mode_position(k, modes, order);
        CHECK((position >= 0 && position < modes));
        CHECK(wave_number(position, modes, order) == k);
      }
    }
  }
  CHECK(wave_number(0, 5, Order::centred) == -2);
  CHECK(wave_number(2, 4, Order::fft) == -2);
}

TEST_CASE("a type 3 grid holds its sources and resolves its targets") {
  const std::array<Extent, 6> extents{
      {{0, 0}, {5, 5}, {-3, 3}, {1000, 1001}, {-1e-200, 2e-200}, {-700, 20}}};
  for (const Extent sources : extents) {
    for (const Extent targets : extents) {
      const Type3Axis axis = type3_axis(sources, targets, 6);
      const auto length = static_cast<double>(axis.length);
      CHECK((sources.high - axis.source.centre) * axis.source.scale * length + 3 < length / 2);
      CHECK((targets.high - axis.target.centre) * axis.target.scale <= 0.25 + 1e-15);
      // Cells times radians a cell make x times q.
      CHECK(std::abs(axis.source.scale * length * 2 * pi * axis.target.scale - 1) < 1e-15);
    }
  }
  CHECK_THROWS(type3_axis({-1e300, 1e300}, {-1e300, 1e300}, 6));
}

}  // namespace
}  // namespace fftarena::kernels::nufft
