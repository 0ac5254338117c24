// From a case's syntax to a Problem, and back to its one spelling.

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "suites/fft/syntax.hpp"

namespace fftarena::fft {
namespace {

constexpr Size max_bytes = Size{1} << 48;

/// Visits axes from the fastest in memory to the slowest, and gives each the strides that it has by
/// default: those that pack it around the one before. `visit` may change the axis. A real DFT
/// halves the axis `last`.
template <class Visit>
void walk_outwards(const Problem& problem, const std::vector<Axis*>& slowest_first,
                   const Axis* last, const Visit& visit) {
  Axis packed;
  for (Axis* axis : slowest_first | std::views::reverse) {
    packed.length = axis->length;
    visit(*axis, packed);
    Size in_length = axis->length;
    Size out_length = axis->length;
    if (problem.domain == Domain::real && !problem.is_real_to_real() && axis == last) {
      const Size half = axis->length / 2 + 1;
      in_length = problem.in_place ? checked_product(2, half) : axis->length;
      out_length = half;
      if (problem.is_complex_to_real()) {
        std::swap(in_length, out_length);
      }
    }
    // A broadcast axis takes no room.
    if (axis->in_stride != 0) {
      packed.in_stride = checked_product(std::abs(axis->in_stride), in_length);
    }
    packed.out_stride = checked_product(std::abs(axis->out_stride), out_length);
  }
}

/// For a problem's own axes, with the batch's outside the transform's or inside them.
template <class Visit>
void walk_outwards(Problem& problem, bool interleaved, const Visit& visit) {
  std::vector<Axis*> all;
  for (auto* axes : interleaved ? std::array{&problem.axes, &problem.batch}
                                : std::array{&problem.batch, &problem.axes}) {
    std::ranges::for_each(*axes, [&](Axis& axis) { all.push_back(&axis); });
  }
  walk_outwards(problem, all, &problem.axes.back(), visit);
}

void fill_default_strides(Axis& axis, const Axis& packed) {
  if (axis.in_stride == default_stride) {
    axis = packed;
  }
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

/// Gives a problem some axes of a C-ordered array, and makes the others its batch.
FileOrder divide_array(const Syntax& syntax, Problem& problem) {
  const auto has_strides = [](const Axis& axis) { return axis.in_stride != default_stride; };
  if (!syntax.batch.empty() || std::ranges::any_of(syntax.axes, has_strides)) {
    throw UsageError("axes= goes with the whole array's shape, and with no batch or strides");
  }
  const auto transformed = syntax.transformed_axes();
  std::vector<Axis> array = syntax.axes;
  std::vector<Axis*> all(array.size());
  std::iota(all.begin(), all.end(), array.data());
  walk_outwards(problem, all, &array[transformed.back()], fill_default_strides);

  problem.axes.clear();
  FileOrder order{{}, std::vector<std::size_t>(array.size())};
  for (std::size_t i = 0; i < array.size(); ++i) {
    if (std::ranges::count(transformed, i) == 0) {
      order.axes[i] = order.batch.size();
      order.batch.push_back(array[i]);
    }
  }
  for (const std::size_t i : transformed) {
    order.axes[i] = order.batch.size() + problem.axes.size();
    problem.axes.push_back(array[i]);
  }
  problem.batch = order.batch;
  std::erase_if(problem.batch, [](const Axis& axis) { return axis.length == 1; });
  // Every variant takes a batch of three axes, so neighbours are merged to come down to that.
  auto& batch = problem.batch;
  for (std::size_t i = batch.size(); i-- > 1 && batch.size() > 3;) {
    const Axis inner = batch[i];
    if (Axis& outer = batch[i - 1]; outer.in_stride == inner.length * inner.in_stride &&
                                    outer.out_stride == inner.length * inner.out_stride) {
      outer = {outer.length * inner.length, inner.in_stride, inner.out_stride};
      batch.erase(batch.begin() + static_cast<Size>(i));
    }
  }
  return order;
}

/// A norm that scales nothing is left out. The inverse of a DCT or a DST is another of them.
void settle_kind_and_norm(Problem& problem) {
  const bool is_forward = problem.direction == Direction::forward;
  if (problem.norm == (is_forward ? Norm::backward : Norm::forward)) {
    problem.norm = Norm::none;
  }
  if (!problem.is_real_to_real()) {
    return;
  }
  if (problem.domain == Domain::complex) {
    throw UsageError(fmt::format("kind={} is real to real, so leave out the flag c, or write r",
                                 to_string(problem.kind)));
  }
  if (!is_forward) {
    const int step = int{problem.type() == 2} - int{problem.type() == 3};
    problem.kind = static_cast<Kind>(static_cast<int>(problem.kind) + step);
    problem.norm = problem.norm == Norm::backward ? Norm::forward : problem.norm;
    problem.direction = Direction::forward;
  }
}

void check(const Problem& problem) {
  if (const std::size_t rank = std::max(problem.axes.size(), problem.batch.size());
      rank > Problem::max_rank) {
    throw UsageError(fmt::format("a transform and a batch may each have 1 to {} axes, not {}",
                                 Problem::max_rank, rank));
  }
  if (problem.kind == Kind::dct1 && std::ranges::min(problem.lengths()) < 2) {
    throw UsageError("a DCT-I needs a length of at least 2 on each axis");
  }
  const Size widest = checked_product(checked_product(problem.points(), problem.members()), 8);
  const Size shift = checked_product(problem.offset, problem.complex_bytes());
  const Layout input = problem.input();
  const Layout output = problem.output();
  if (std::max({input.span_bytes(), output.span_bytes(), widest}) > max_bytes ||
      checked_sum(problem.array_bytes(), shift) > max_bytes) {
    throw UsageError("it cannot fit: its arrays would take more than 256 TiB");
  }
  if (problem.memory == 0) {
    throw UsageError("memory must be at least 1 byte");
  }
  if (strided::overlaps(output)) {
    throw UsageError("its output strides put two elements in one place");
  }
  Layout spectra = input;
  spectra.batch = without_broadcast(input).batch;
  if (problem.is_complex_to_real() && strided::overlaps(spectra)) {
    throw UsageError("its input strides put two elements of the half spectrum in one place");
  }
}

}  // namespace

Layout without_broadcast(Layout layout) {
  for (auto* dimensions : {&layout.batch, &layout.axes}) {
    std::erase_if(*dimensions, [](const Dimension& dimension) { return dimension.stride == 0; });
  }
  return layout;
}

FileOrder plain_order(const Problem& problem, bool interleaved) {
  FileOrder order{problem.batch,
                  std::vector<std::size_t>(problem.batch.size() + problem.axes.size())};
  std::iota(order.axes.begin(), order.axes.end(), 0);
  std::ranges::rotate(order.axes, order.axes.begin() + (interleaved ? std::ssize(order.batch) : 0));
  return order;
}

Scenario make_scenario(const Syntax& syntax, Precision precision) {
  if (syntax.axes.empty()) {
    throw UsageError("it has no lengths; give some, as in 256x256, or give --input");
  }
  if (precision == Precision::exact) {
    throw UsageError("the fft suite runs in f32, f64, f16 and bf16 only");
  }
  const bool in_place = syntax.in_place.value_or(false);
  Problem problem{
      .axes = syntax.axes,
      .batch = syntax.batch,
      .domain = syntax.domain.value_or(syntax.kind == Kind::dft ? Domain::complex : Domain::real),
      .direction = syntax.direction.value_or(Direction::forward),
      .precision = precision,
      .in_place = in_place,
      .may_destroy_input = syntax.may_destroy_input && !in_place,
      .offset = syntax.offset.value_or(0),
      .memory = syntax.memory,
      .norm = syntax.norm,
      .kind = syntax.kind};
  settle_kind_and_norm(problem);
  std::optional<FileOrder> order;
  if (syntax.chosen_axes.empty()) {
    walk_outwards(problem, syntax.interleaved, fill_default_strides);
    std::erase_if(problem.batch, [](const Axis& axis) { return axis.length == 1; });
  } else {
    order = divide_array(syntax, problem);
  }
  check(problem);

  // The spelling with fewer strides is the canonical one.
  const auto strides = [&](bool v) { return std::ranges::count(spell_sizes(problem, v), ':'); };
  problem.interleaved = strides(true) < strides(false);
  walk_outwards(problem, problem.interleaved, settle_unit_axis);
  if (problem.is_broadcast() && (in_place || problem.may_destroy_input)) {
    throw UsageError("an input with a stride of 0 cannot be overwritten, so leave out i and d");
  }
  return {problem, order.value_or(plain_order(problem, problem.interleaved))};
}

Problem parse_problem(std::string_view text, Precision precision) {
  return make_scenario(parse_syntax(text), precision).problem;
}

std::string to_string(Norm norm) {
  return std::string(name_of(norm, norm_names));
}

std::string to_string(Kind kind) {
  return std::string(name_of(kind, kind_names));
}

std::string to_string(const Problem& problem) {
  std::string text{problem.in_place ? 'i' : 'o', problem.domain == Domain::real ? 'r' : 'c',
                   problem.direction == Direction::forward ? 'f' : 'b'};
  text += problem.may_destroy_input ? "d" : "";
  text += spell_sizes(problem, problem.interleaved);
  text += problem.kind == Kind::dft ? "" : ",kind=" + to_string(problem.kind);
  text += problem.norm == Norm::none ? "" : ",norm=" + to_string(problem.norm);
  text += problem.offset == 0 ? "" : fmt::format(",offset={}", problem.offset);
  text += problem.memory ? fmt::format(",memory={}", *problem.memory) : "";
  return text;
}

}  // namespace fftarena::fft
