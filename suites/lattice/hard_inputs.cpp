#include "suites/lattice/hard_inputs.hpp"

#include <fftarena/random.hpp>

namespace fftarena::lattice {
namespace {

/// A larger problem gets the first family only.
constexpr Size max_fine_nodes = Size{1} << 20;

/// Scales the cell and the fill. The cell is mapped to [0, 1], so its scale changes no answer.
std::shared_ptr<const Setup> scaled(const Setup& setup, double factor) {
  Setup result{setup.cell, [fill = setup.fill, factor](Size i) { return factor * fill(i); }};
  for (double& sample : result.cell) {
    sample *= factor;
  }
  return std::make_shared<Setup>(std::move(result));
}

/// A cell with one sample set, a fill that is mostly zero, and waves that are zero but at one node.
/// The second wave is far weaker than the first, and there is no third.
Data sparse(const Problem& problem, CounterRandom random) {
  Setup setup{std::vector<double>(node_count(problem.cell)),
              [](Size i) { return i % 7 == 0 ? 1.0 : 0.0; }};
  setup.cell[random.bits(0) % setup.cell.size()] = 1;
  const Size count = problem.coarse_count();
  std::vector<double> waves(9 * count);
  for (int component = 0; component < 6; ++component) {
    const auto node = static_cast<Size>(random.bits(1 + component / 3) % count);
    const double strength = component < 3 ? 4 : 0x1p-18;
    waves[component * count + node] =
        static_cast<float>(strength / problem.spacing[2 - component % 3]);
  }
  return {std::make_shared<Setup>(std::move(setup)), std::move(waves)};
}

}  // namespace

std::vector<HardInput> make_hard_inputs(const Problem& problem, const Judge& second,
                                        std::uint64_t seed) {
  const std::shared_ptr<const Setup>& setup = second.data().setup;
  const auto scale = [&](double for_waves, const std::shared_ptr<const Setup>& other) {
    return input_of(std::make_shared<Judge>(second, for_waves, other));
  };
  std::vector<HardInput> inputs{{"zeros", scale(0, setup)}};
  if (problem.fine_count() > max_fine_nodes) {
    return inputs;
  }
  // A user's values may reach 1e30.
  constexpr double extreme = 0x1p90;
  inputs.push_back({"large values", scale(16, scaled(*setup, extreme))});
  inputs.push_back({"small values", scale(0x1p-24, scaled(*setup, 1 / extreme))});
  inputs.push_back(
      {"sparse", input_of(std::make_shared<Judge>(problem, sparse(problem, {seed, 4})))});
  return inputs;
}

}  // namespace fftarena::lattice
