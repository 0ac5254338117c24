#include <cstring>
#include <set>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include "impls/fk20/kernels/arithmetic/multiplier.hpp"
#include "impls/fk20/kernels/arithmetic/roots.hpp"
#include "impls/fk20/tests/samples.hpp"

namespace fftarena::kernels::fk20 {
namespace {

template <class Number>
auto bytes_of(const Number& number) {
  return std::bit_cast<std::array<std::uint8_t, sizeof(Number)>>(number);
}

template <class Theirs, class Number>
Number by_blst(void (*operation)(Theirs*, const Theirs*, const Theirs*), const Number& a,
               const Number& b) {
  auto left = std::bit_cast<Theirs>(a);
  const auto right = std::bit_cast<Theirs>(b);
  operation(&left, &left, &right);
  return std::bit_cast<Number>(left);
}

TEMPLATE_TEST_CASE("Fp agrees with blst", "", Narrow<ModulusP>, Wide<ModulusP>,
                   HostArithmetic<ModulusP>) {
  Samples samples;
  const auto draw = [&] { return samples.element<ModulusP>().limbs; };
  for (int i = 0; i < 20000; ++i) {
    const std::array v{draw(), draw(), draw(), draw()};
    const auto product = by_blst(blst_fp_mul, v[0], v[1]);
    REQUIRE(bytes_of(TestType::add(v[0], v[1])) == bytes_of(by_blst(blst_fp_add, v[0], v[1])));
    REQUIRE(bytes_of(TestType::subtract(v[0], v[1])) == bytes_of(by_blst(blst_fp_sub, v[0], v[1])));
    REQUIRE(bytes_of(TestType::multiply(v[0], v[1])) == bytes_of(product));
    REQUIRE(bytes_of(TestType::square(v[0])) == bytes_of(by_blst(blst_fp_mul, v[0], v[0])));
    REQUIRE(bytes_of(TestType::sum_products(v[0], v[1], v[2], v[3])) ==
            bytes_of(by_blst(blst_fp_add, product, by_blst(blst_fp_mul, v[2], v[3]))));
  }
}

TEMPLATE_TEST_CASE("Fr agrees with blst", "", Narrow<ModulusR>, Wide<ModulusR>) {
  Samples samples;
  for (int i = 0; i < 20000; ++i) {
    const auto a = samples.element<ModulusR>().limbs;
    const auto b = samples.element<ModulusR>().limbs;
    REQUIRE(bytes_of(TestType::add(a, b)) == bytes_of(by_blst(blst_fr_add, a, b)));
    REQUIRE(bytes_of(TestType::subtract(a, b)) == bytes_of(by_blst(blst_fr_sub, a, b)));
    REQUIRE(bytes_of(TestType::multiply(a, b)) == bytes_of(by_blst(blst_fr_mul, a, b)));
  }
}

TEMPLATE_TEST_CASE("Inverses, and the way in and out of Montgomery's form", "", ModulusP,
                   ModulusR) {
  using Element = Field<TestType>;
  Samples samples;
  for (int i = 0; i < 5000; ++i) {
    const Element a = samples.element<TestType>();
    REQUIRE(bytes_of(a * a.inverse()) == bytes_of(a.is_zero() ? a : Element::one()));
    REQUIRE(is_reduced<TestType>(a.inverse().limbs));
    // With a device's digits.
    REQUIRE(bytes_of(Divsteps<TestType, std::int32_t>::divide(TestType::radix_squared(),
                                                              a.limbs)) == bytes_of(a.inverse()));
    REQUIRE(bytes_of(Element::of(a.limbs).value()) == bytes_of(a.limbs));
  }
  CHECK(Element{}.inverse().is_zero());
  CHECK(bytes_of(Element::of({{1}})) == bytes_of(Element::one()));
  const Element upper = Element::of({{2}}).inverse();
  CHECK(is_in_upper_half<TestType>(upper.value()));
  CHECK_FALSE(is_in_upper_half<TestType>((upper - Element::one()).value()));
}

TEST_CASE("Every addition takes equal, opposite and infinite points") {
  Samples samples;
  for (int i = 0; i < 200; ++i) {
    const Fr a = samples.scalar();
    for (const Fr& b : {samples.scalar(), a, -a, Fr{}, a * Fr::of(lambda_value)}) {
      const Jacobian p = samples.point(a);
      const Jacobian q = samples.point(b);
      REQUIRE(is_multiple(p + q, a + b));
      REQUIRE(is_multiple(q + -p, b - a));
      REQUIRE((b.is_zero() || is_multiple(add_mixed(p, to_affine(q)), a + b)));
      Accumulator sum;
      for (const Jacobian& term : {p, q, q}) {
        sum.add(to_affine(term));
      }
      REQUIRE(is_multiple(sum.total().jacobian(), a + b + b));
    }
    REQUIRE(is_multiple(twice(samples.point(a)), a + a));
  }
}

TEST_CASE("Turns are the powers of a sixth root of unity") {
  const Jacobian generator = Samples().point(Fr::one());
  Fr power = Fr::one();
  for (int turns = 0; turns < 6; ++turns, power = power * -Fr::of(lambda_value)) {
    CHECK(is_multiple(turned(generator, turns), power));
  }
}

TEST_CASE("Multiplication agrees with blst") {
  Samples samples;
  const Fr lambda = Fr::of(lambda_value);
  std::vector<Fr> factors = roots_of_unity(7, 16);
  for (Size i = 0; i < 40; ++i) {
    // Near the multiples of lambda, the two halves' sums meet.
    const Fr small = small_scalar(i);
    factors.insert(factors.end(),
                   {small, -small, lambda * small, lambda * small - small, lambda + small,
                    small.inverse(), samples.scalar(), samples.scalar()});
  }
  for (const Fr& factor : factors) {
    const Fr a = samples.scalar();
    REQUIRE(is_multiple(Multiplier(factor)(samples.point(a)), a * factor));
  }
}

TEST_CASE("Compression agrees with blst") {
  Samples samples;
  for (int i = 0; i < 100; ++i) {
    const Jacobian point = samples.point(i == 0 ? Fr{} : samples.scalar());
    REQUIRE(bytes_of(compress(point)) == reference::fk20::compress(std::bit_cast<blst_p1>(point)));
  }
  const Jacobian infinite{beta(), beta(), {}};
  CHECK(bytes_of(compress(infinite)) == reference::fk20::G1Bytes{0xc0});
}

TEST_CASE("Only values below the modulus are reduced") {
  const Fr::Number modulus = ModulusR::value();
  CHECK_FALSE(is_reduced<ModulusR>(modulus));
  for (int i = 0; i < Fr::count; ++i) {
    for (const Limb limb : {Limb{0}, modulus[i] - 1, modulus[i] + 1, ~Limb{0}}) {
      Fr::Number value = modulus;
      value[i] = limb;
      value[0] = i == 0 ? limb : ~value[0];
      CHECK(is_reduced<ModulusR>(value) ==
            Scalar::is_below_r(bytes_of(with_bytes_reversed(value))));
    }
  }
}

TEST_CASE("Decompression agrees with blst, under all flags") {
  Samples samples;
  std::vector<Limbs<12>> xs{{}, ModulusP::value(), (-Fp::one()).value()};
  for (int i = 0; i < 40; ++i) {
    xs.push_back(to_affine(samples.point(samples.scalar())).x.value());
    xs.push_back(samples.element<ModulusP>().limbs);
  }
  // A point of G1 plus (0, 2), whose order is 3.
  xs.push_back(to_affine(add_mixed(samples.point(Fr::one()), {{}, twice(Fp::one())})).x.value());
  std::set<PointFault> seen;
  for (Limbs<12> x : xs) {
    for (Limb flags = 0; flags < 8; ++flags) {
      x[11] = (x[11] & 0x1fffffff) | flags << 29;
      const Compressed given{with_bytes_reversed(x)};
      blst_p1_affine expected;
      const char* fault = reference::fk20::decompress(bytes_of(given), expected);
      Jacobian point{};
      const PointFault found = decompress(given, point);
      seen.insert(found);
      if (fault == nullptr) {
        REQUIRE(found == PointFault::none);
        REQUIRE(bytes_of(to_affine(point)) == bytes_of(expected));
      } else {
        REQUIRE(found != PointFault::none);
        const std::array words{"flags", "curve", "subgroup"};
        REQUIRE(std::strstr(fault, words.at(static_cast<int>(found))) != nullptr);
      }
    }
  }
  CHECK(seen.size() == 4);
}

}  // namespace
}  // namespace fftarena::kernels::fk20
