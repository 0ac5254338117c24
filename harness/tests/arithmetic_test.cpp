#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <limits>
#include <set>
#include <vector>

#include <fftarena/array_arithmetic.hpp>
#include <fftarena/guarded_buffer.hpp>
#include <fftarena/random.hpp>

using namespace fftarena;

TEMPLATE_TEST_CASE("a mixture is compared real by real, and its gaps bit by bit", "", float,
                   double) {
  using Real = TestType;
  // One real, a part of a block, and enough for all threads.
  const Size count = GENERATE(1, 1003, 1'200'007);
  // The ends of the range, where plain squares would overflow or vanish.
  const int exponent = GENERATE(0, std::numeric_limits<Real>::max_exponent - 8,
                                std::numeric_limits<Real>::min_exponent + 60);
  const Precision precision = sizeof(Real) == 4 ? Precision::f32 : Precision::f64;
  const Size gap = count / 2;
  std::vector<Real> first(count + 1);
  std::vector<Real> second(count + 1);
  std::vector<Real> mixed(count + 1);
  const auto bytes_of = [](std::vector<Real>& reals, Size from = 0) {
    return reinterpret_cast<std::byte*>(reals.data() + from);
  };
  for (Size i = 0; i <= count; ++i) {
    first[i] = CounterRandom(1, 0).uniform<Real>(i);
    second[i] = CounterRandom(1, 1).uniform<Real>(i);
  }
  ArrayArithmetic& arithmetic = host_arithmetic();
  arithmetic.poison(bytes_of(first, gap), sizeof(Real), poison_pattern(precision, 1));
  const double scale = std::ldexp(1.0, exponent);
  const MixedArray mixture{precision,       (count + 1) * Size{sizeof(Real)},
                           bytes_of(first), bytes_of(second),
                           0.375 * scale,   -0.25 * scale,
                           1 / scale};
  arithmetic.mix(mixture, bytes_of(mixed));
  CHECK(mixed[count] == mix_reals<Real>(0.375 * scale, first[count], -0.25 * scale, second[count]));
  const auto compare = [&] { return arithmetic.compare(mixture, bytes_of(mixed)); };

  const ArrayDistance exact = compare();
  CHECK((exact.error_squares == 0 && exact.largest_error == 0 && !exact.touches_gap));
  CHECK((exact.answer_squares > 0 && exact.answer_squares < static_cast<double>(count)));
  CHECK((exact.peak > 0 && exact.peak < 0.625 * scale));

  mixed[count] += static_cast<Real>(scale / 2);
  CHECK(std::abs(compare().error_squares - 0.25) < 1e-6);
  CHECK(std::abs(compare().largest_error / scale - 0.5) < 1e-6);
  mixed[count] = std::numeric_limits<Real>::quiet_NaN();
  CHECK(std::isinf(compare().largest_error));
  CHECK(!compare().touches_gap);
  mixed[gap] = std::numeric_limits<Real>::quiet_NaN();
  CHECK(compare().touches_gap);
}

TEST_CASE("samples are distinct, and include both ends") {
  const Size words = GENERATE(as<Size>{}, 1, 2, 255, 256, 257, Size{1} << 40);
  const auto count = static_cast<int>(std::min<Size>(words, ArrayArithmetic::max_samples));
  std::set<Size> places;
  for (int sample = 0; sample < count; ++sample) {
    places.insert(ArrayArithmetic::sampled_word(sample, count, words));
  }
  CHECK(std::ssize(places) == count);
  CHECK((*places.begin() == 0 && *places.rbegin() == words - 1));
}
