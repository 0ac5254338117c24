#include "suites/fft/hard_inputs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "suites/fft/magnitudes.hpp"

namespace fftarena::fft {
namespace {

/// A larger problem gets only the families that need no reference of their own.
constexpr Size most_elements = Size{1} << 18;

/// The rounding errors of equal terms add up, where those of noise partly cancel. And the answer to
/// an impulse has no peak above its mean.
constexpr double structured_leniency = 4;

/// Each part has a magnitude from 1/2 to 1.
Value amplitude(const CounterRandom& random, Size number) {
  const auto part = [&](Size counter) {
    const auto draw = random.uniform<double>(counter);
    return std::copysign(0.5, draw) + draw / 2;
  };
  return {part(2 * number), part(2 * number + 1)};
}

/// In each member, the first element and up to three others.
Source::Fill sparse(const Side& side, CounterRandom random) {
  const Size count = side.rows() * side.row_length();
  const Size spikes = std::min<Size>(4, 1 + count / 8);
  return [=, length = side.row_length()](const Run& run, Value* values) {
    std::fill_n(values, run.count, Value());
    for (Size spike = 0; spike < spikes; ++spike) {
      const Size number = run.member * spikes + spike;
      const auto place = spike == 0 ? 0 : static_cast<Size>(random.bits(~number) % count);
      if (const Size i = place - run.row * length - run.begin; i >= 0 && i < run.count) {
        values[i] = amplitude(random, number);
      }
    }
  };
}

/// It has few digits, so a plain sum of many of them is exact.
constexpr Value short_value(0.75, -0.5);

Source::Fill constant(const Problem& problem) {
  return [value = short_value * wave_amplitude(problem)](const Run& run, Value* values) {
    std::fill_n(values, run.count, value);
  };
}

/// One wave that fits each axis, with another frequency in each member.
Source::Fill tone(const Problem& problem, CounterRandom random) {
  const Value value = short_value * wave_amplitude(problem);
  return [=, lengths = problem.lengths()](const Run& run, Value* values) {
    const auto turns = [&](std::size_t axis, Size index) {
      const Size length = lengths[axis];
      const auto frequency = static_cast<Size>(random.bits(3 * run.member + axis) % length);
      return static_cast<double>(frequency * index % length) / static_cast<double>(length);
    };
    double row_turns = 0;
    Size row = run.row;
    for (std::size_t axis = lengths.size() - 1; axis-- > 0; row /= lengths[axis]) {
      row_turns += turns(axis, row % lengths[axis]);
    }
    for (Size i = 0; i < run.count; ++i) {
      values[i] =
          value * std::polar(1.0, 2 * std::numbers::pi *
                                      (row_turns + turns(lengths.size() - 1, run.begin + i)));
    }
  };
}

Source::Fill uneven_members(const Source& noise) {
  const auto factors = noise.side().precision() == Precision::f16
                           ? std::array{2.0, 0x1p-6, 0.0, 1.0}
                           : std::array{0x1p30, 0x1p-30, 0.0, 1.0};
  return [=](const Run& run, Value* values) {
    noise.read(run, values);
    std::for_each_n(values, run.count,
                    [&](Value& value) { value *= factors[run.member % factors.size()]; });
  };
}

/// Inputs that share places cannot have values by member.
bool may_overlap(const Layout& layout) {
  try {
    return strided::overlaps(layout);
  } catch (const UsageError&) {
    return true;
  }
}

}  // namespace

std::vector<HardInput> make_hard_inputs(Judging& judging, std::uint64_t seed,
                                        const std::function<TrialInput(double)>& scaled_noise) {
  const Problem& problem = judging.problem;
  std::vector<HardInput> inputs{{"zeros", scaled_noise(0)},
                                {"large values", scaled_noise(large_factor(problem))},
                                {"small values", scaled_noise(small_factor(problem))}};
  if (problem.points() * problem.members() > most_elements) {
    return inputs;
  }
  const auto add = [&](const char* family, Source::Fill fill, double leniency) {
    const auto judge =
        std::make_shared<Judge>(judging, Source(problem, std::move(fill)),
                                CounterRandom(seed, 3).bits(inputs.size()), leniency);
    inputs.push_back({family, input_of(judge)});
  };
  add("constant", constant(problem), structured_leniency);
  if (may_overlap(problem.input())) {
    return inputs;
  }
  add("sparse", sparse(judging.input, {seed, 5}), structured_leniency);
  add("one frequency", tone(problem, {seed, 6}), structured_leniency);
  if (problem.members() > 1) {
    add("members of very different size", uneven_members(Source(problem, CounterRandom(seed, 7))),
        1);
    // Two real transforms are often done as one complex one, which mixes their rounding errors.
    inputs.back().is_optional = problem.domain == Domain::real;
  }
  return inputs;
}

}  // namespace fftarena::fft
