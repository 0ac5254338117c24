#include "suites/lattice/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>

#include "suites/lattice/cells.hpp"

namespace fftarena::lattice {
namespace {

constexpr int cell_bits = 27;
constexpr long double largest_value = 1e30;

std::optional<NpyArray> open(const Strings& paths, const std::string& name) {
  if (!paths.contains(name)) {
    return std::nullopt;
  }
  NpyArray array(paths.at(name));
  const Shape& shape = array.shape();
  const bool is_waves = name == "waves";
  if (!array.holds_reals()) {
    throw UsageError(fmt::format("the {} must be real, and '{}' is complex", name, array.name()));
  }
  if (is_waves ? shape.size() != 5 || shape[0] != 3 || shape[1] != 3 : shape.size() != 3) {
    throw UsageError(fmt::format("the {} must have the shape ({}nz, ny, nx), unlike {}", name,
                                 is_waves ? "3, 3, " : "", array.described()));
  }
  return array;
}

Lengths lengths_of(const NpyArray& array) {
  const auto last = array.shape().rbegin();
  return {last[2], last[1], last[0]};
}

/// The value of a key that is `file` if, and only if, there is a file.
template <class Choice>
Choice source(const char* key, std::optional<Choice> said, Choice otherwise, const char* input,
              const std::optional<NpyArray>& file) {
  if (file && said.value_or(Choice::file) != Choice::file) {
    throw UsageError(fmt::format("'{}' decides {}, so leave that key out", file->name(), key));
  }
  if (!file && said == Choice::file) {
    throw UsageError(fmt::format("{}=file needs --input {}=FILE", key, input));
  }
  return file ? Choice::file : said.value_or(otherwise);
}

/// The grid of the waves' or the period's file if there is one, and else the one in the case.
std::optional<Lengths> coarse_grid(std::optional<Lengths> said, const Files& files) {
  if (files.waves && files.period) {
    throw UsageError(lengths_of(*files.waves) == lengths_of(*files.period)
                         ? "the waves hold their own period, so give either them or a period"
                         : fmt::format("the fields have unequal shapes: {}, and {}",
                                       files.waves->described(), files.period->described()));
  }
  const auto& field = files.waves ? files.waves : files.period;
  if (!field) {
    return said;
  }
  if (said && *said != lengths_of(*field)) {
    throw UsageError(fmt::format("it has grid={}, which is not the grid of {}",
                                 fmt::join(*said, "x"), field->described()));
  }
  return lengths_of(*field);
}

void choose_grids(Problem& problem, const Notation& notation, const Files& files) {
  const auto coarse = coarse_grid(notation.grid, files);
  problem.grid = coarse.value_or(Lengths{64, 64, 64});
  problem.upsample = notation.upsample.value_or(problem.upsample);
  if (files.fill) {
    const Lengths fine = lengths_of(*files.fill);
    if (!coarse && std::ranges::min(fine) < Size{min_nodes} * problem.upsample) {
      throw UsageError(
          fmt::format("at upsample={}, the fill needs {} nodes or more on each axis, unlike {}",
                      problem.upsample, min_nodes * problem.upsample, files.fill->described()));
    }
    for (int axis = 0; axis < 3 && !coarse; ++axis) {
      problem.grid[axis] = fine[axis] / problem.upsample;
    }
    if (coarse && !notation.upsample) {
      problem.upsample = static_cast<int>(
          std::clamp<Size>(fine[0] / std::max<Size>(problem.grid[0], 1), 1, max_upsample));
    }
  }
  check_grid(problem.grid);
  if (files.fill && lengths_of(*files.fill) != problem.fine_grid()) {
    throw UsageError(fmt::format(
        "the fill must have the fine grid's shape, which is ({}) for grid={} and upsample={}, "
        "unlike {}",
        fmt::join(problem.fine_grid(), ", "), fmt::join(problem.grid, "x"), problem.upsample,
        files.fill->described()));
  }
}

void check_cell(const NpyArray& cell, const Problem& problem) {
  if (std::ranges::min(problem.cell) < problem.side()) {
    throw UsageError(
        fmt::format("order {} needs a cell with {} samples or more on each axis, unlike {}",
                    problem.order, problem.side(), cell.described()));
  }
  if (cell.count() > Size{1} << cell_bits) {
    throw UsageError(fmt::format("a cell may have 2^{} samples at most, unlike {}", cell_bits,
                                 cell.described()));
  }
}

}  // namespace

Files::Files(const Strings& paths)
    : cell(open(paths, "cell")),
      waves(open(paths, "waves")),
      period(open(paths, "period")),
      fill(open(paths, "fill")) {}

std::optional<Precision> Files::precision() const {
  for (const auto* file : {&waves, &period, &cell, &fill}) {
    if (file->has_value()) {
      return (*file)->precision();
    }
  }
  return std::nullopt;
}

void Files::check_values() const {
  for (Size i = 0; period && i < period->count(); ++i) {
    if (const long double length = period->at(i).real(); !std::isfinite(length) || length <= 0) {
      throw UsageError(fmt::format("a period must be finite and above zero, and '{}' has {} at {}",
                                   period->name(), length, period->element_name(i)));
    }
  }
  for (const auto* file : {&waves, &cell, &fill}) {
    if (file->has_value() && (*file)->largest_part() > largest_value) {
      throw UsageError(fmt::format("'{}' holds values beyond {:g}; scale it down", (*file)->name(),
                                   largest_value));
    }
  }
  if (cell) {
    const auto sample = [&](Size i) { return static_cast<double>(cell->at(i).real()); };
    Size same = 1;
    while (same < cell->count() && sample(same) == sample(0)) {
      ++same;
    }
    if (same == cell->count()) {
      throw UsageError(fmt::format("the cell in '{}' is constant, so it cannot be scaled to [0, 1]",
                                   cell->name()));
    }
  }
}

Scenario make_scenario(const Notation& notation, const Files& files, Precision precision) {
  Scenario scenario = notation.rest;
  Problem& problem = scenario.problem;
  problem.precision = precision;
  choose_grids(problem, notation, files);
  scenario.kind = source("kind", notation.kind, scenario.kind, "waves", files.waves);
  scenario.period = source("period", notation.period, scenario.period, "period",
                           files.waves ? files.waves : files.period);
  scenario.cell = source("cell", notation.cell, scenario.cell, "cell", files.cell);
  scenario.fill = source("fill", notation.fill, scenario.fill, "fill", files.fill);
  scenario.q = notation.q.value_or(scenario.kind == Kind::round ? 8 : 1);
  if (files.waves && (scenario.q != 1 || scenario.axis != 0)) {
    throw UsageError("axis and q turn the generated waves, so leave them out with your own");
  }
  problem.cell = files.cell ? lengths_of(*files.cell) : generated_cell_lengths;
  if (files.cell) {
    check_cell(*files.cell, problem);
  }
  return scenario;
}

}  // namespace fftarena::lattice
