#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <fftarena/fk20/work.hpp>

#include "impls/fk20/kernels/circuit/stage_circuit.hpp"
#include "impls/fk20/kernels/pipeline.hpp"
#include "impls/fk20/kernels/program_runner.hpp"
#include "impls/fk20/tests/emulated_launcher.hpp"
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
        pipeline_bytes({.length = length, .rows = 2}, {.windows = {}, .group_rows = 2}) -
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

TEST_CASE("A scalar's halves are short, and add up to it") {
  Samples samples;
  const Fr lambda = Fr::of(lambda_value);
  const auto length_of = [](const auto& limbs) {
    return std::bit_cast<__uint128_t>(Half{{limbs[0], limbs[1], limbs[2], limbs[3]}});
  };
  const auto scalar_in = [](const Half& half) {
    return Fr::of({{half[0], half[1], half[2], half[3]}});
  };
  for (int i = 0; i < 20000; ++i) {
    // Every other one is within 1 of a multiple of lambda.
    const Fr near = scalar_in(halves_of(samples.scalar().value())[1]) * lambda +
                    small_scalar(i % 3) - Fr::one();
    const Fr scalar = i % 2 == 0 ? samples.scalar() : near;
    const Array<Half, 2> halves = halves_of(scalar.value());
    REQUIRE(length_of(halves[0]) < length_of(lambda_value));
    REQUIRE(length_of(halves[1]) <= length_of(lambda_value) + 1);
    REQUIRE((scalar_in(halves[0]) + scalar_in(halves[1]) * lambda - scalar).is_zero());
  }
}

TEST_CASE("Fixed sums take equal, opposite and infinite terms") {
  enum Method : std::uint8_t { host, in_parts, affine };
  const Method method = GENERATE(host, in_parts, affine);
  const Windows windows =
      GENERATE(Windows{1}, Windows{2}, Windows{5}, Windows{10}, Windows{4, true}, Windows{7, true});
  CAPTURE(method, windows.bits, windows.is_widened);
  Samples samples;
  const Fr g = Fr::one();
  const Fr k = samples.scalar();
  // The first is seven G and one O. The second has (G, -G) beside others in one batch of additions.
  const std::vector<Fr> logarithms{g, g,  g, {}, g, g,  g, g,  g,  -g, k,  k,  -k, g,  {}, k + k,
                                   g, -g, g, -g, k, -k, k, -k, {}, {}, {}, {}, {}, {}, {}, {}};
  std::vector<Jacobian> points(logarithms.size());
  std::ranges::transform(logarithms, points.begin(), [&](const Fr& a) { return samples.point(a); });
  const Size rows = method == affine ? 61 : 5;
  const Problem problem{.operation = FFTARENA_FK20_PROOFS, .length = 4, .cell = 8, .rows = rows};
  // All ones, all one other scalar, all 0, all r - 1, and then all different.
  std::vector<Fr> scalars(32 * rows);
  for (Size i = 0; i < 32 * rows; ++i) {
    scalars[i] = {
        std::array{g, k, Fr{}, -g, samples.scalar()}.at(std::min<Size>(i / 32, 4)).value()};
  }

  const auto context = make_host_context({});
  HostLauncher on_host(*context);
  EmulatedLauncher device(*context, method == affine ? 1 : 132);
  std::vector<Jacobian> sums(4 * rows);
  const auto fixed = method == host
                         ? make_batched_sums(on_host, problem, {windows.bits}, points.data())
                         : make_device_sums(device, problem, windows, points.data());
  context->bind_workspace();
  fixed->compute(scalars.data(), sums.data(), rows);
  CHECK(device.has_run<PartSumKernel>() == (method == in_parts));
  CHECK(device.has_run<AffineSumKernel>() == (method == affine));
  CHECK(is_multiple(sums[0], small_scalar(7)));
  for (Size i = 0; i < 4 * rows; ++i) {
    Fr expected{};
    for (Size term = 0; term < 8; ++term) {
      expected = expected + logarithms[i / rows * 8 + term] *
                                Fr::of(scalars[i % rows * 32 + term * 4 + i / rows].limbs);
    }
    CHECK(is_multiple(sums[i], expected));
  }
}

TEST_CASE("A device runs the stage in teams until its rows fill it, on special points too") {
  constexpr Size length = 16;
  const Size rows = GENERATE(1, 11);
  const Size sm_count = GENERATE(1, 132);
  Samples samples;
  const Fr k = samples.scalar();
  std::vector<reference::fk20::Scalars> logarithms(rows);
  std::vector<Jacobian> input;
  for (Size i = 0; i < length * rows; ++i) {
    const Fr special = std::array{k, -k, Fr{}, k, k}.at(i / rows * (i % rows) % 5);
    const Fr logarithm = i % rows < 6 && rows > 1 ? special : samples.scalar();
    logarithms[i % rows].push_back(scalar_of(logarithm));
    input.push_back(samples.point(logarithm));
  }

  const auto context = make_host_context({});
  EmulatedLauncher device(*context, sm_count);
  const ProgramRunner stage(device, Program(stage_circuit(length, 7)));
  std::vector<Jacobian> output(input.size());
  stage.run({input.data(), rows}, {output.data(), rows},
            Buffer(*context, stage.scratch_bytes(rows)), rows);
  if (rows > 1) {
    CHECK(device.has_run<TeamProductKernel>() == (sm_count > 1));
  }
  for (Size row = 0; row < rows; ++row) {
    const auto expected = reference::fk20::Stage(length, 7)(logarithms[row]);
    for (Size i = 0; i < length; ++i) {
      CHECK(is_multiple(output[i * rows + row], std::bit_cast<Fr>(expected[i])));
    }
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
  std::vector<Homogeneous> scratch(count);
  for (const auto& found : {launcher.weighted_sums(sums, nullptr),
                            EmulatedLauncher(*context, 1).weighted_sums(sums, scratch.data())}) {
    CHECK(is_multiple(found.at(0), expected));
    CHECK(is_multiple(found.at(1), short_expected));
  }
}

TEST_CASE("Tables keep within their budget") {
  const auto windows = [](Size budget, int backend = FFTARENA_HOST) {
    return configure({.operation = FFTARENA_FK20_BLOBS,
                      .length = blob::proofs,
                      .cell = blob::cell,
                      .backend = backend},
                     {0, budget, 0, 0}, {.default_bits = 14, .default_table_bytes = 8 * gibibyte})
        .windows;
  };
  const auto bits = [&](Size budget) { return windows(budget).bits; };
  CHECK(windows(0).multiples() == 8192);
  // A device takes no larger table that would leave it as many windows.
  CHECK(windows(0, FFTARENA_CUDA).multiples() == 9216);
  CHECK(windows(6911 * mebibyte, FFTARENA_CUDA).multiples() == 4096);
  CHECK(windows(23 * gibibyte, FFTARENA_CUDA).multiples() == 9216);
  CHECK(windows(24 * gibibyte, FFTARENA_CUDA).multiples() == 32768);
  CHECK(bits(100663296) == 8);
  CHECK(bits(100663295) == 7);
  CHECK(bits(1099511627776) == 16);
  CHECK_THROWS_AS(bits(786431), Unsupported);
}

}  // namespace
}  // namespace fftarena::kernels::fk20
