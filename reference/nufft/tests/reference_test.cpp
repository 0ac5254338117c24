#include <algorithm>
#include <numeric>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "reference/nufft/answer.hpp"
#include "reference/nufft/tight_transform.hpp"

namespace fftarena::reference::nufft {
namespace {

constexpr double pi = std::numbers::pi;
const PerAxis<double> no_targets;

class Noise {
 public:
  PerAxis<double> coordinates(std::size_t rank, Index count, double centre, double reach) {
    PerAxis<double> axes(rank, std::vector<double>(count));
    for (auto& axis : axes) {
      std::ranges::generate(axis, [&] { return centre + reach * next(); });
    }
    return axes;
  }
  Values<double> values(Index count) {
    Values<double> result(count);
    std::ranges::generate(result, [&] { return std::complex{next(), next()}; });
    return result;
  }

 private:
  double next() { return std::uniform_real_distribution<double>(-1, 1)(engine_); }
  std::mt19937_64 engine_{1};
};

double distance(const Values<double>& found, const Values<double>& expected) {
  REQUIRE(found.size() == expected.size());
  double errors = 0;
  double squares = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    errors += std::norm(found[i] - expected[i]);
    squares += std::norm(expected[i]);
  }
  return std::sqrt(errors / squares);
}

PerAxis<Index> centred(const std::vector<Index>& lengths) {
  PerAxis<Index> numbers;
  for (const Index length : lengths) {
    auto& axis = numbers.emplace_back(length);
    std::iota(axis.begin(), axis.end(), -(length / 2));
  }
  return numbers;
}

TEST_CASE("a source gives its wave, with either sign and in either order") {
  const PerAxis<double> points{{0.5}, {1e22}};
  const Values<double> one{1};
  Question question{.lengths = {3, 4}, .points = 1, .tolerance = 1e-9};
  const auto wave_at = [&](int a, int b) {
    return std::polar(1.0, 0.5 * a) * std::pow(std::polar(1.0, 1e22), b);
  };
  const auto modes = answer(question, {points, no_targets, one}, 0);
  CHECK(std::abs(modes[0] - wave_at(-1, -2)) < 1e-15);
  CHECK(std::abs(modes[7] - wave_at(0, 1)) < 1e-15);
  question.sign = -1;
  question.zero_first = true;
  const auto others = answer(question, {points, no_targets, one}, 0);
  CHECK(std::abs(others[1] - wave_at(0, -1)) < 1e-15);
  CHECK(std::abs(others[10] - wave_at(1, 2)) < 1e-15);
}

TEST_CASE("type 2 is the adjoint of type 1, and type 3 at whole numbers is type 1") {
  Noise noise;
  const auto points = noise.coordinates(2, 50, 0, 20);
  const auto strengths = noise.values(50);
  const auto modes = noise.values(6);
  const Question type1{.lengths = {2, 3}, .points = 50, .tolerance = 1e-9};
  const Question type2{
      .kind = Kind::type2, .lengths = {2, 3}, .points = 50, .sign = -1, .tolerance = 1e-9};
  const auto forward = answer(type1, {points, no_targets, strengths}, 0);
  const auto adjoint = answer(type2, {points, no_targets, modes}, 0);
  const auto dot = [](const Values<double>& a, const Values<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), std::complex<double>{}, std::plus<>(),
                              [](auto x, auto y) { return x * std::conj(y); });
  };
  CHECK(std::abs(dot(forward, modes) - dot(strengths, adjoint)) < 1e-13);

  const PerAxis<double> targets{{-1, -1, -1, 0, 0, 0}, {-1, 0, 1, -1, 0, 1}};
  CHECK(distance(type3_sums<long double>(points, strengths, targets, 1), forward) < 2e-16);
}

template <class Real>
void check_tight_transform(const std::vector<Index>& lengths, double accuracy) {
  Noise noise;
  const TightTransform<Real> tight(accuracy);
  const auto numbers = centred(lengths);
  const auto points = turns_of(noise.coordinates(lengths.size(), 200, 0, 3 * pi));
  const auto strengths = noise.values(200);
  const auto modes = type1_sums<long double>(points, strengths, numbers);
  const double limit = 3 * accuracy;
  CHECK(distance(tight.type1(points, strengths, numbers), modes) < limit);
  const auto others = noise.values(std::ssize(modes));
  CHECK(distance(tight.type2(points, others, numbers),
                 type2_sums<long double>(points, others, numbers)) < limit);

  const auto sources = noise.coordinates(lengths.size(), 200, 1e6, 2);
  const auto targets = noise.coordinates(lengths.size(), 40, -3e5, 4);
  CHECK(distance(tight.type3(sources, strengths, targets, -1),
                 type3_sums<long double>(sources, strengths, targets, -1)) < limit);
}

TEST_CASE("the tight transform is as close to the sums as it is asked to be") {
  const auto lengths = GENERATE(std::vector<Index>{1}, std::vector<Index>{320},
                                std::vector<Index>{40, 7}, std::vector<Index>{16, 3, 10});
  for (const double accuracy : {1e-3, 1e-7, 1e-12}) {
    check_tight_transform<double>(lengths, accuracy);
  }
  check_tight_transform<long double>(lengths, 1e-16);
}

TEST_CASE("a large answer is confirmed by its sample, and right elsewhere too") {
  Noise noise;
  const auto points = noise.coordinates(2, 3000, 0, pi);
  const auto strengths = noise.values(3000);
  const Question question{.lengths = {30, 21}, .points = 3000, .tolerance = 1e-6};
  REQUIRE(!question.is_direct());
  const auto found = answer(question, {points, no_targets, strengths}, 5);
  const auto sums = type1_sums<double>(turns_of(points), strengths, centred(question.lengths));
  CHECK(distance(found, sums) < 1e-6 / 30);
  for (const Index corner : {0, 20, 29 * 21, 30 * 21 - 1}) {
    CHECK(found[corner] == sums[corner]);
  }
  // No transform reaches this, so the sample has to object.
  const Question impossible{.lengths = {30, 21}, .points = 3000, .tolerance = 1e-22};
  CHECK_THROWS(answer(impossible, {points, no_targets, strengths}, 5));
}

TEST_CASE("an answer scales with its values, to either end of double's range") {
  Noise noise;
  const auto kind = GENERATE(Kind::type1, Kind::type2, Kind::type3);
  const Question question{.kind = kind,
                          .lengths = {12, 10, 14},
                          .points = 500,
                          .targets = kind == Kind::type3 ? 200 : 0,
                          .tolerance = 1e-9};
  REQUIRE(!question.is_direct());
  const auto points = noise.coordinates(3, question.points, 0, pi);
  const auto targets = kind == Kind::type3 ? noise.coordinates(3, 200, 0, 5) : no_targets;
  const auto values = noise.values(kind == Kind::type2 ? 1680 : question.points);
  const auto times = [](Values<double> all, double factor) {
    std::ranges::for_each(all, [&](auto& value) { value *= factor; });
    return all;
  };
  const auto expected = answer(question, {points, targets, values}, 5);
  for (const double factor : {0x1p1000, 0x1p255, 0x1p-255, 0x1p-960}) {
    CAPTURE(kind, factor);
    const auto found = answer(question, {points, targets, times(values, factor)}, 5);
    CHECK(distance(times(found, 1 / factor), expected) < 1e-13);
  }
}

TEST_CASE("spreading is the kernel's formula, wrapped around, and interpolation its transpose") {
  // The point lies at cell 7.75 of 8, and the kernel is 3 cells wide.
  const PerAxis<double> points{{-pi / 16}};
  const auto psi = [](double t) { return std::exp(3 * 2.26 * (std::sqrt(1 - t * t / 2.25) - 1)); };
  const Values<double> expected{psi(0.25), psi(1.25), 0, 0, 0, 0, 0, psi(-0.75)};
  Question question{.kind = Kind::spread, .lengths = {8}, .points = 1, .tolerance = 1e-2};
  CHECK(distance(answer(question, {points, no_targets, Values<double>{1}}, 0), expected) < 1e-15);
  question.kind = Kind::interpolate;
  const Values<double> grid{1, 10, 5, 5, 5, 5, 5, 100};
  CHECK(distance(answer(question, {points, no_targets, grid}, 0),
                 {psi(0.25) + 10 * psi(1.25) + 100 * psi(-0.75)}) < 1e-15);
}

}  // namespace
}  // namespace fftarena::reference::nufft
