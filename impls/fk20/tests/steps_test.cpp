#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <fftarena/fk20/work.hpp>

#include "impls/fk20/kernels/circuit/stage_circuit.hpp"
#include "impls/fk20/kernels/host/host_launcher.hpp"
#include "impls/fk20/kernels/pipeline.hpp"
#include "impls/fk20/tests/samples.hpp"
#include "impls/fk20/variants/schedules/butterflies.hpp"
#include "reference/fk20/answers.hpp"

namespace fftarena::kernels::fk20 {
namespace {

namespace work = fftarena::fk20::work;

double products_of(const Program& program) {
  double total = static_cast<double>(program.products.size()) * work::multiplication;
  for (const Sum& sum : program.sums) {
    for (int i = sum.begin; i < sum.end; ++i) {
      const Summand& summand = program.summands[i];
      total += (i > sum.begin ? work::addition : 0) + summand.doublings * work::doubling +
               (summand.turns % 3 != 0 ? 1 : 0);
    }
  }
  return total;
}

TEST_CASE("The circuit is the stage at every length, and costs what the floor says") {
  const Size length = Size{1} << GENERATE(range(2, 13));
  const int root = GENERATE(5, 7);
  CAPTURE(length, root);
  Samples samples;
  std::vector<Fr> row(length);
  std::ranges::generate(row, [&] { return samples.scalar(); });
  reference::fk20::Scalars scalars(length);
  std::ranges::transform(row, scalars.begin(), scalar_of);

  const Circuit circuit = stage_circuit(length, root);
  const std::vector<Fr> values = circuit.evaluate(row);
  reference::fk20::Scalars found;
  for (const Node output : circuit.outputs) {
    found.push_back(scalar_of(values.at(output)));
  }
  CHECK((found == reference::fk20::Stage(length, root)(scalars)));

  const Program program(circuit);
  CHECK(std::ranges::count(program.layers, true, &Layer::multiplies) == 1);
  CHECK_THAT(products_of(program), Catch::Matchers::WithinRel(work::stage(length), 0.01));
  const Size bytes = program.scratch_slots * Size{sizeof(Jacobian)} +
                     std::ssize(program.products) * Size{sizeof(Product)} +
                     std::ssize(program.sums) * Size{sizeof(Sum)} +
                     std::ssize(program.summands) * Size{sizeof(Summand)};
  CHECK(bytes <= pipeline_bytes({.length = length}, {}));
  CHECK(program.scratch_slots * Size{sizeof(Jacobian)} <=
        pipeline_bytes({.length = length, .rows = 2}, {.group_rows = 2}) -
            pipeline_bytes({.length = length}, {}));
}

TEST_CASE("A slot's owner is the butterfly that has it") {
  const Network network{GENERATE(2, 3, 9)};
  for (int level = 0; level < network.levels(); ++level) {
    for (int slot = 0; slot < network.length(); ++slot) {
      REQUIRE(network.owner(level, slot) < network.width());
      const Butterfly butterfly = network.butterfly(level, network.owner(level, slot));
      REQUIRE((butterfly.first == slot) != (butterfly.second == slot));
    }
  }
}

TEST_CASE("The digits of every width add up to the scalar") {
  const Tables tables{nullptr, GENERATE(range(1, 17))};
  Samples samples;
  for (int i = 0; i < 200; ++i) {
    const Fr scalar = samples.scalar();
    Fr total{};
    for (int window = tables.windows() - 1; window >= 0; --window) {
      const int digit = tables.digit(scalar.value(), window);
      REQUIRE(std::abs(digit) <= 1 << (tables.bits - 1));
      const Fr size = small_scalar(std::abs(digit));
      total = total * small_scalar(1 << tables.bits) + (digit < 0 ? -size : size);
    }
    REQUIRE((total - scalar).is_zero());
  }
}

TEST_CASE("Fixed sums take equal, opposite and infinite terms") {
  const int bits = GENERATE(1, 2, 5, 10);
  const auto make_sums = GENERATE(&make_window_sums, &make_batched_sums);
  Samples samples;
  const Fr g = Fr::one();
  const Fr k = samples.scalar();
  // The first is seven G and one O. The second has (G, -G) beside others in one batch of additions.
  const std::vector<Fr> logarithms{g, g,  g, {}, g, g,  g, g,  g,  -g, k,  k,  -k, g,  {}, k + k,
                                   g, -g, g, -g, k, -k, k, -k, {}, {}, {}, {}, {}, {}, {}, {}};
  std::vector<Jacobian> points(logarithms.size());
  std::ranges::transform(logarithms, points.begin(), [&](const Fr& a) { return samples.point(a); });
  const Problem problem{.operation = FFTARENA_FK20_PROOFS, .length = 4, .cell = 8, .rows = 3};
  // All ones, all one other scalar, and all different.
  std::vector<Fr> scalars(96);
  for (Size i = 0; i < 96; ++i) {
    scalars[i] = {std::array{g, k, samples.scalar()}.at(i / 32).value()};
  }

  const auto context = make_host_context({});
  HostLauncher launcher(*context);
  std::vector<Jacobian> sums(12);
  make_sums(launcher, problem, bits, points.data())->compute(scalars.data(), sums.data(), 3);
  CHECK(is_multiple(sums[0], small_scalar(7)));
  for (Size i = 0; i < 12; ++i) {
    Fr expected{};
    for (Size term = 0; term < 8; ++term) {
      expected = expected + logarithms[i / 3 * 8 + term] *
                                Fr::of(scalars[i % 3 * 32 + term * 4 + i / 3].limbs);
    }
    CHECK(is_multiple(sums[i], expected));
  }
}

TEST_CASE("Weighted sums take equal, opposite and infinite terms, by both backends' methods") {
  const Size count = GENERATE(0, 1, 2, 5, 17, 300);
  const bool repeats = GENERATE(false, true);
  Samples samples;
  const Fr k = samples.scalar();
  const Fr same = samples.scalar();
  std::vector<Affine> points;
  std::vector<Fr> weights;
  std::vector<Fr> short_weights;
  Fr expected{};
  Fr short_expected{};
  for (Size i = 0; i < count; ++i) {
    const Fr logarithm = repeats ? std::array{k, k, -k, Fr{}, k}.at(i % 5) : samples.scalar();
    points.push_back(to_affine(samples.point(logarithm)));
    const Fr::Number weight = (repeats ? same : samples.scalar()).value();
    weights.push_back({weight});
    short_weights.push_back({{{weight[0], weight[1], weight[2], weight[3]}}});
    expected = expected + logarithm * Fr::of(weight);
    short_expected = short_expected + logarithm * Fr::of(short_weights.back().limbs);
  }
  const std::array<WeightedSum, 2> sums{{{points.data(), weights.data(), count, 255},
                                         {points.data(), short_weights.data(), count, 128}}};
  const auto context = make_host_context({});
  HostLauncher launcher(*context);
  std::vector<Jacobian> scratch(count);
  for (const auto& found : {launcher.weighted_sums(sums, nullptr),
                            launcher.Launcher::weighted_sums(sums, scratch.data())}) {
    CHECK(is_multiple(found.at(0), expected));
    CHECK(is_multiple(found.at(1), short_expected));
  }
}

TEST_CASE("Tables keep within their budget") {
  const Problem blobs{.operation = FFTARENA_FK20_BLOBS, .length = blob::proofs, .cell = blob::cell};
  const auto bits = [&](Size budget) {
    return configure(blobs, {0, budget, 0, 0},
                     {.default_bits = 14, .default_table_bytes = 8 * gibibyte})
        .window_bits;
  };
  CHECK(table_bytes(blobs, bits(0)) == 6 * gibibyte);
  CHECK(bits(100663296) == 8);
  CHECK(bits(100663295) == 7);
  CHECK(bits(1099511627776) == 16);
  CHECK_THROWS_AS(bits(786431), Unsupported);
}

}  // namespace
}  // namespace fftarena::kernels::fk20
