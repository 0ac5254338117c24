#include "suites/lattice/scenario.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/text.hpp>

namespace fftarena::lattice {
namespace {

using Text = const std::string&;

// In the order of their enumerations.
const Names kinds{"normal", "bend", "round", "twist", "file"};
const Names periods{"uniform", "varying", "file"};
const Names cells{"strut", "gyroid", "schwarz-p", "schwarz-d", "file"};
const Names fills{"ramp", "file"};
const Names axes{"z", "y", "x"};

constexpr int grid_bits = 30;
constexpr double max_spacing_ratio = 1000;

double parse_within(Text text, double min, double max) {
  const double value = parse_real(text).value_or(NAN);
  if (std::isnan(value) || value < min || value > max) {
    throw UsageError(fmt::format("it takes numbers from {} to {}", min, max));
  }
  // Adding 0 turns -0 into 0, so that the case has one spelling.
  return value + 0.0;
}

int parse_up_to(Text text, int max) {
  const double value = parse_real(text).value_or(0);
  if (value != std::floor(value) || value < 1 || value > max) {
    throw UsageError(fmt::format("it takes a whole number from 1 to {}", max));
  }
  return static_cast<int>(value);
}

template <class Parse>
auto parse_each_axis(Text text, const Parse& parse) {
  const auto parts = split(text, 'x');
  if (parts.size() != 1 && parts.size() != 3) {
    throw UsageError("it takes one value for all axes, or three as in ZxYxX");
  }
  return std::array{parse(parts.front()), parse(parts[parts.size() / 2]), parse(parts.back())};
}

Lengths parse_grid(Text text) {
  const Lengths grid = parse_each_axis(text, [](Text n) { return parse_count(n, 0, 62); });
  check_grid(grid);
  return grid;
}

std::array<double, 3> parse_spacing(Text text) {
  const auto spacing = parse_each_axis(text, [](Text h) { return parse_within(h, 1e-12, 1e12); });
  if (std::ranges::max(spacing) > max_spacing_ratio * std::ranges::min(spacing)) {
    throw UsageError(
        fmt::format("the axes may differ by a factor of {} at most", max_spacing_ratio));
  }
  return spacing;
}

Period parse_period(Text text, double& length) {
  if (std::ranges::count(periods, text) > 0) {
    return parse_choice<Period>(text, periods);
  }
  length = parse_real(text).value_or(0);
  if (!std::isfinite(length) || length <= 0) {
    throw UsageError("a period is uniform, varying, file, or a finite number above zero");
  }
  return Period::number;
}

std::array<double, 2> parse_range(Text text) {
  const auto ends = split(text, ':');
  if (ends.size() != 2) {
    throw UsageError("it takes what v = 0 and v = 1 become, as in 2:12, or 1:0 to invert");
  }
  return {parse_within(ends[0], -1e30, 1e30), parse_within(ends[1], -1e30, 1e30)};
}

}  // namespace

Notation parse_notation(std::string_view text) {
  Notation n;
  Problem& problem = n.rest.problem;
  read_keys(text, {{"grid", [&](Text v) { n.grid = parse_grid(v); }},
                   {"order", [&](Text v) { problem.order = parse_up_to(v, max_order); }},
                   {"kind", [&](Text v) { n.kind = parse_choice<Kind>(v, kinds); }},
                   {"period", [&](Text v) { n.period = parse_period(v, n.rest.period_length); }},
                   {"cell", [&](Text v) { n.cell = parse_choice<Cell>(v, cells); }},
                   {"upsample", [&](Text v) { n.upsample = parse_up_to(v, max_upsample); }},
                   {"axis", [&](Text v) { n.rest.axis = parse_choice<int>(v, axes); }},
                   {"spacing", [&](Text v) { problem.spacing = parse_spacing(v); }},
                   {"q", [&](Text v) { n.q = parse_within(v, -1000, 1000); }},
                   {"iso", [&](Text v) { problem.iso = parse_within(v, 0, 1); }},
                   {"band", [&](Text v) { problem.band = parse_within(v, 1e-3, 1); }},
                   {"range", [&](Text v) { problem.range = parse_range(v); }},
                   {"fill", [&](Text v) { n.fill = parse_choice<Fill>(v, fills); }}});
  return n;
}

void check_grid(const Lengths& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (grid[axis] < min_nodes || grid[axis] > max_nodes) {
      throw UsageError(
          fmt::format("each axis needs at least {} nodes and at most {}, and {} has {}", min_nodes,
                      max_nodes, axes[axis], grid[axis]));
    }
  }
  if (node_count(grid) > Size{1} << grid_bits) {
    throw UsageError(fmt::format("the coarse grid may have 2^{} nodes at most", grid_bits));
  }
}

std::string to_string(const Scenario& scenario) {
  const Problem& problem = scenario.problem;
  const std::string period = scenario.period == Period::number
                                 ? fmt::format("{}", scenario.period_length)
                                 : std::string(name_of(scenario.period, periods));
  return fmt::format(
      "grid={},order={},kind={},period={},cell={},upsample={},axis={},spacing={},q={},iso={},"
      "range={},fill={}{}",
      fmt::join(problem.grid, "x"), problem.order, name_of(scenario.kind, kinds), period,
      name_of(scenario.cell, cells), problem.upsample, name_of(scenario.axis, axes),
      fmt::join(problem.spacing, "x"), scenario.q, problem.iso, fmt::join(problem.range, ":"),
      name_of(scenario.fill, fills),
      problem.band == wall ? "" : fmt::format(",band={}", problem.band));
}

}  // namespace fftarena::lattice
