// The kernels on eight lanes: on IFMA where the processor has it, and everywhere on a model of it.

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "impls/fk20/kernels/invalid_log.hpp"
#include "impls/fk20/kernels/lanes/ifma_backend.hpp"
#include "impls/fk20/kernels/lanes/lane_launcher.hpp"
#include "impls/fk20/kernels/lanes/lane_sums.hpp"
#include "impls/fk20/tests/samples.hpp"

namespace fftarena::kernels::fk20 {
namespace {

struct ModelOfIfma {
  [[gnu::noinline]] static void add(LaneVector& sum, const LaneVector& a, const LaneVector& b,
                                    int shift) {
    constexpr std::uint64_t mask = LaneNumber::mask;
    for (int lane = 0; lane < lane_count; ++lane) {
      sum[lane] +=
          static_cast<std::uint64_t>(__uint128_t{a[lane] & mask} * (b[lane] & mask) >> shift) &
          mask;
    }
  }
  static void add_low(LaneVector& sum, const LaneVector& a, const LaneVector& b) {
    add(sum, a, b, 0);
  }
  static void add_high(LaneVector& sum, const LaneVector& a, const LaneVector& b) {
    add(sum, a, b, LaneNumber::bits);
  }
};

using ModelSteps = LaneSteps<ModelOfIfma>;

template <class Steps>
void require_processor() {
  if (std::is_same_v<Steps, IfmaSteps> && !has_ifma()) {
    SKIP("needs AVX-512 IFMA");
  }
}

template <class Value>
auto bytes_in(const Value& value) {
  return std::bit_cast<std::array<std::uint8_t, sizeof(Value)>>(value);
}

TEMPLATE_TEST_CASE("Lanes agree with blst, through long chains", "", ModelSteps, IfmaSteps) {
  require_processor<TestType>();
  using Element = Lanes<TestType>;
  Samples samples;
  std::array<EachLane<blst_fp>, 2> expected{};
  std::array<Element, 2> found{};
  std::mt19937 random(1);
  for (int step = 0; step < 20000; ++step) {
    const auto to = random() % 2;
    const auto kind = random() % 6;
    const Element& a = found.at(to);
    const Element& b = found.at(1 - to);
    const auto which = static_cast<LaneMask>(random());
    EachLane<Fp> drawn{};
    for (int lane = 0; lane < lane_count; ++lane) {
      blst_fp& own = expected.at(to)[lane];
      const blst_fp& other = expected.at(1 - to)[lane];
      drawn[lane] = samples.element<ModulusP>();
      if (kind < 4) {
        std::array{blst_fp_add, blst_fp_sub, blst_fp_mul, blst_fp_mul}.at(kind)(
            &own, &own, kind == 3 ? &own : &other);
      } else if (kind == 4 || (which >> lane & 1) != 0) {
        own = std::bit_cast<blst_fp>(drawn[lane]);
      }
    }
    found.at(to) = std::array{a + b,
                              a - b,
                              a * b,
                              square(a),
                              Element::of(drawn),
                              select(which, Element::of(drawn), a)}
                       .at(kind);
    REQUIRE(bytes_in(found.at(to).elements()) == bytes_in(expected.at(to)));
  }
}

TEMPLATE_TEST_CASE("Sums in lanes take zero scalars, and equal, opposite and infinite terms", "",
                   ModelSteps, IfmaSteps) {
  require_processor<TestType>();
  const int bits = GENERATE(1, 2, 5, 8);
  Samples samples;
  const Fr g = Fr::one();
  const Fr k = samples.scalar();
  const std::vector<Fr> logarithms{g, g, g, {}, g, -g, k, k, k, -k, g, -g, {}, {}, {}, {}};
  std::vector<Jacobian> points(logarithms.size());
  std::ranges::transform(logarithms, points.begin(), [&](const Fr& a) { return samples.point(a); });
  constexpr Size rows = 5;
  std::vector<Fr> scalars(rows * 16);
  for (Size i = 0; i < rows * 16; ++i) {
    scalars[i] = {std::array{g, k, Fr{}, samples.scalar(), -g}.at(i / 16).value()};
  }
  const auto context = make_host_context({});
  HostLauncher launcher(*context);
  std::vector<Jacobian> sums(4 * rows);
  make_lane_sums<TestType>(launcher, {.length = 4, .cell = 4, .rows = rows}, {bits}, points.data())
      ->compute(scalars.data(), sums.data(), rows);
  for (Size i = 0; i < 4 * rows; ++i) {
    Fr expected{};
    for (Size term = 0; term < 4; ++term) {
      expected = expected + logarithms[i / rows * 4 + term] *
                                Fr::of(scalars[i % rows * 16 + term * 4 + i / rows].limbs);
    }
    CHECK(is_multiple(sums[i], expected));
  }
}

TEMPLATE_TEST_CASE("Products in lanes take any scalar and any point", "", ModelSteps, IfmaSteps) {
  require_processor<TestType>();
  Samples samples;
  const auto context = make_host_context({});
  LaneLauncher<TestType> launcher(*context);
  constexpr Size rows = 11;
  const Fr lambda = Fr::of(lambda_value);
  for (Size i = 0; i < 20; ++i) {
    const Fr small = small_scalar(i);
    for (const Fr& factor : {-small, lambda * small - small, lambda + small, samples.scalar()}) {
      std::vector<Fr> logarithms;
      std::vector<Jacobian> points(2 * rows);
      for (Size row = 0; row < rows; ++row) {
        points[row] = samples.point(logarithms.emplace_back(row == 3 ? Fr{} : samples.scalar()));
      }
      const Product product{1, 0, Multiplier(factor)};
      const Slots slots{{points.data(), rows}, {&points[rows], rows}, {}, 1, 1};
      launcher.run(ProductKernel{launcher.tasks(1, rows), slots, &product});
      for (Size row = 0; row < rows; ++row) {
        REQUIRE(is_multiple(points[rows + row], logarithms[row] * factor));
      }
    }
  }
}

TEMPLATE_TEST_CASE("Points in lanes are read as they are alone", "", ModelSteps, IfmaSteps) {
  require_processor<TestType>();
  Samples samples;
  const auto context = make_host_context({});
  LaneLauncher<TestType> launcher(*context);
  InvalidLog invalid(*context);
  std::vector<Compressed> bytes(11);
  std::ranges::generate(bytes, [&] { return compress(samples.point(samples.scalar())); });
  const Affine of_order_3{{}, twice(Fp::one())};
  std::vector<Compressed> tried{compress({}),
                                compress(Jacobian{} + of_order_3),
                                {},
                                compress(samples.point(Fr::one()) + of_order_3),
                                bytes[0]};
  for (int i = 0; i < 40; ++i) {
    Limbs<12> x = i == 0 ? ModulusP::value() : samples.element<ModulusP>().limbs;
    x[11] |= Compressed::always | (i % 2 == 0 ? Compressed::upper_y : 0);
    tried.push_back({with_bytes_reversed(x)});
  }
  for (std::size_t i = 0; i < tried.size(); ++i) {
    std::vector<Compressed> given = bytes;
    given[i % given.size()] = tried[i];
    std::array<std::vector<Affine>, 2> points{std::vector<Affine>(11), std::vector<Affine>(11)};
    launcher.run(ReadPointsKernel{given.data(), points[0].data(), 11, invalid.from(0)});
    const auto fault = invalid.take();
    launcher.HostLauncher::run(
        ReadPointsKernel{given.data(), points[1].data(), 11, invalid.from(0)});
    REQUIRE(fault == invalid.take());
    REQUIRE(std::ranges::equal(std::as_bytes(std::span(points[0])),
                               std::as_bytes(std::span(points[1]))));
  }
}

}  // namespace
}  // namespace fftarena::kernels::fk20
