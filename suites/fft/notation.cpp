// From a case's syntax to a Problem, and back to its one spelling.

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "suites/fft/syntax.hpp"

namespace fftarena::fft {
namespace {

constexpr std::size_t highest_rank = 3;
constexpr Size most_bytes = Size{1} << 48;

/// Visits a problem's axes from the fastest in memory to the slowest, and gives each the strides
/// that it has by default: those that pack it around the one before. `visit` may change the axis.
template <class Visit>
void walk_outwards(Problem& problem, bool interleaved, const Visit& visit) {
  Axis packed;
  const auto walk = [&](std::vector<Axis>& axes) {
    for (std::size_t i = axes.size(); i-- > 0;) {
      Axis& axis = axes[i];
      packed.length = axis.length;
      visit(axis, packed);
      Size in_length = axis.length;
      Size out_length = axis.length;
      if (problem.domain == Domain::real && &axis == &problem.axes.back()) {
        const Size half = axis.length / 2 + 1;
        in_length = problem.in_place ? checked_product(2, half) : axis.length;
        out_length = half;
        if (problem.is_complex_to_real()) {
          std::swap(in_length, out_length);
        }
      }
      packed.in_stride = checked_product(axis.in_stride, in_length);
      packed.out_stride = checked_product(axis.out_stride, out_length);
    }
  };
  walk(interleaved ? problem.batch : problem.axes);
  walk(interleaved ? problem.axes : problem.batch);
}

/// The strides of an axis of length 1 mean nothing, so it gets the default ones.
void settle_unit_axis(Axis& axis, const Axis& packed) {
  if (axis.length == 1) {
    axis = packed;
  }
}

/// The sizes of a case, with the batch written either way and strides only where they are needed.
std::string spell_sizes(Problem problem, bool interleaved) {
  std::map<const Axis*, std::string> words;
  walk_outwards(problem, interleaved, [&](Axis& axis, const Axis& packed) {
    settle_unit_axis(axis, packed);
    words[&axis] = axis == packed
                       ? std::to_string(axis.length)
                       : fmt::format("{}:{}:{}", axis.length, axis.in_stride, axis.out_stride);
  });
  const auto tensor = [&](const std::vector<Axis>& axes) {
    std::string text;
    for (const Axis& axis : axes) {
      text.append(text.empty() ? "" : "x").append(words[&axis]);
    }
    return text;
  };
  const char* separator = interleaved ? "v" : "*";
  return tensor(problem.axes) + (problem.batch.empty() ? "" : separator) + tensor(problem.batch);
}

void check(const Problem& problem) {
  const Layout input = problem.input();
  const Layout output = problem.output();
  const Size shift = checked_product(problem.offset, problem.complex_bytes());
  const Size widest = checked_product(checked_product(problem.points(), problem.members()), 8);
  if (std::max(checked_sum(problem.array_bytes(), shift), widest) > most_bytes) {
    throw UsageError("it cannot fit: its arrays would take more than 256 TiB");
  }
  if (problem.memory == 0) {
    throw UsageError("memory must be at least 1 byte");
  }
  if (strided::overlaps(output)) {
    throw UsageError("its output strides put two elements in one place");
  }
  if (problem.is_complex_to_real() && strided::overlaps(input)) {
    throw UsageError("its input strides put two elements of the half spectrum in one place");
  }
}

}  // namespace

Problem make_problem(const Syntax& syntax, Precision precision) {
  if (syntax.axes.empty()) {
    throw UsageError("it has no lengths; give some, as in 256x256, or give --input");
  }
  if (syntax.axes.size() > highest_rank || syntax.batch.size() > highest_rank) {
    throw UsageError(fmt::format("a transform and a batch may each have 1 to 3 axes, not {}",
                                 std::max(syntax.axes.size(), syntax.batch.size())));
  }
  if (precision == Precision::exact) {
    throw UsageError("the fft suite runs in f32 and f64 only");
  }
  const bool in_place = syntax.in_place.value_or(false);
  Problem problem{.axes = syntax.axes,
                  .batch = syntax.batch,
                  .domain = syntax.domain.value_or(Domain::complex),
                  .direction = syntax.direction.value_or(Direction::forward),
                  .precision = precision,
                  .in_place = in_place,
                  .may_destroy_input = syntax.may_destroy_input && !in_place,
                  .offset = syntax.offset.value_or(0),
                  .memory = syntax.memory};
  walk_outwards(problem, syntax.interleaved, [](Axis& axis, const Axis& packed) {
    if (axis.in_stride == 0) {
      axis = packed;
    }
  });
  std::erase_if(problem.batch, [](const Axis& axis) { return axis.length == 1; });
  check(problem);

  // The spelling with fewer strides is the canonical one.
  const auto strides = [&](bool v) { return std::ranges::count(spell_sizes(problem, v), ':'); };
  problem.interleaved = strides(true) < strides(false);
  walk_outwards(problem, problem.interleaved, settle_unit_axis);
  return problem;
}

Problem parse_problem(std::string_view text, Precision precision) {
  return make_problem(parse_syntax(text), precision);
}

std::string to_string(const Problem& problem) {
  std::string text{problem.in_place ? 'i' : 'o', problem.domain == Domain::real ? 'r' : 'c',
                   problem.direction == Direction::forward ? 'f' : 'b'};
  text += problem.may_destroy_input ? "d" : "";
  text += spell_sizes(problem, problem.interleaved);
  text += problem.offset == 0 ? "" : fmt::format(",offset={}", problem.offset);
  text += problem.memory ? fmt::format(",memory={}", *problem.memory) : "";
  return text;
}

}  // namespace fftarena::fft
