#include "suites/nufft/files.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>

namespace fftarena::nufft {
namespace {

int columns(const NpyArray& coordinates) {
  return coordinates.shape().size() == 1 ? 1 : static_cast<int>(coordinates.shape()[1]);
}

std::optional<NpyArray> open_coordinates(const Strings& paths, const std::string& name) {
  if (!paths.contains(name)) {
    return std::nullopt;
  }
  NpyArray array(paths.at(name));
  const Shape& shape = array.shape();
  if (array.is_complex()) {
    throw UsageError(
        fmt::format("the {} in '{}' are complex, and coordinates are real", name, array.name()));
  }
  if (shape.size() != 1 && (shape.size() != 2 || shape[1] < 1 || shape[1] > max_axes)) {
    const bool transposed = shape.size() == 2 && shape[0] <= max_axes;
    throw UsageError(fmt::format("the {} need the shape (M,) or (M, d) with d up to 3, unlike {}{}",
                                 name, array.described(), transposed ? "; transpose it" : ""));
  }
  return array;
}

/// Calls `visit(axis, x)` for each coordinate. Throws UsageError where one is not finite.
template <class Visit>
void for_each_coordinate(const NpyArray& array, const char* noun, Precision precision,
                         const Visit& visit) {
  const int rank = columns(array);
  for (Size i = 0; i < array.count(); ++i) {
    const long double given = array.at(i).real();
    const double x = with_real_type(
        precision, [&]<class Real>(Real) -> double { return static_cast<Real>(given); });
    if (!std::isfinite(x)) {
      throw UsageError(fmt::format(
          "{} {} in '{}' is not finite{}: its coordinate {} is {}", noun, i / rank, array.name(),
          std::isfinite(given) ? " in " + to_string(precision) : "", i % rank, given));
    }
    visit(i % rank, x);
  }
}

std::vector<double> half_widths(const NpyArray& array, const char* noun, Precision precision) {
  std::vector<double> low(columns(array), HUGE_VAL);
  std::vector<double> high(columns(array), -HUGE_VAL);
  for_each_coordinate(array, noun, precision, [&](Size axis, double x) {
    low[axis] = std::min(low[axis], x);
    high[axis] = std::max(high[axis], x);
  });
  std::ranges::transform(low, high, low.begin(),
                         [](double a, double b) { return std::max(0.0, b / 2 - a / 2); });
  return low;
}

/// For type 3, when files give both the points and the targets.
std::vector<Size> equivalent_modes(const NpyArray& points, const NpyArray& targets,
                                   Precision precision) {
  if (columns(points) != columns(targets)) {
    throw UsageError(fmt::format("the points in {}, and the targets in {}, differ in dimension",
                                 points.described(), targets.described()));
  }
  const auto sources = half_widths(points, "point", precision);
  const auto frequencies = half_widths(targets, "target", precision);
  std::vector<Size> modes;
  for (std::size_t axis = 0; axis < sources.size(); ++axis) {
    const double length = std::ceil(2 / std::numbers::pi * sources[axis] * frequencies[axis]);
    modes.push_back(static_cast<Size>(std::clamp(length, 1.0, 0x1p60)));
  }
  return modes;
}

/// Sets a size that the case leaves out, or checks one that it gives.
void take_size(std::optional<Size>& size, Size found, const char* key, const NpyArray& array) {
  if (size && *size != found) {
    throw UsageError(
        fmt::format("it has {}={}, but {}, makes that {}", key, *size, array.described(), found));
  }
  size = found;
}

void read_strengths(Notation& notation, const Files& files, const NpyArray& values) {
  const Shape& shape = values.shape();
  if (shape.empty() || shape.size() > 2) {
    throw UsageError(
        fmt::format("strengths need the shape (M,) or (batch, M), unlike {}", values.described()));
  }
  if (files.points && files.points->shape()[0] != shape.back()) {
    throw UsageError(fmt::format("there are {} points in '{}', but {} strengths in {}",
                                 files.points->shape()[0], files.points->name(), shape.back(),
                                 values.described()));
  }
  take_size(notation.points, shape.back(), "points", values);
  take_size(notation.batch, shape.size() == 2 ? shape[0] : 1, "batch", values);
}

void read_modes(Notation& notation, const Files& files, const NpyArray& values) {
  const Shape& shape = values.shape();
  Size rank = std::ssize(shape);
  if (notation.modes) {
    rank = std::ssize(*notation.modes);
  } else if (files.points) {
    rank = columns(*files.points);
  } else if (rank > max_axes || (rank > 1 && notation.batch == shape[0])) {
    --rank;
  }
  const Size extra = std::ssize(shape) - rank;
  if (rank < 1 || rank > max_axes || extra < 0 || extra > 1 || values.count() == 0) {
    throw UsageError(fmt::format(
        "modes need an axis for each dimension, perhaps after one for the batch, and none empty; "
        "that does not fit {}",
        values.described()));
  }
  const std::vector<Size> modes(shape.begin() + extra, shape.end());
  if (notation.modes && *notation.modes != modes) {
    throw UsageError(fmt::format("it has modes={}, which does not fit {}",
                                 fmt::join(*notation.modes, "x"), values.described()));
  }
  notation.modes = modes;
  take_size(notation.batch, extra == 1 ? shape[0] : 1, "batch", values);
}

/// Refuses the keys that contradict the type or the files.
void check_keys(const Notation& notation, const Problem& problem, const Files& files) {
  const bool from_file = notation.distribution == Distribution::file;
  if (notation.distribution && from_file != files.points.has_value()) {
    throw UsageError(from_file ? "dist=file needs --input points=FILE"
                               : "its points come from a file, so leave dist out");
  }
  if (problem.type != Type::three && notation.targets) {
    throw UsageError("only type 3 has targets");
  }
  if (problem.type == Type::three && notation.units == Units::grid) {
    throw UsageError("type 3 has no period, and so no units=grid");
  }
  if ((problem.type == Type::three || problem.is_one_step()) && notation.order == Order::fft) {
    throw UsageError("only types 1 and 2 have modes to put in order");
  }
}

}  // namespace

Files::Files(const Strings& paths)
    : points(open_coordinates(paths, "points")), targets(open_coordinates(paths, "targets")) {
  if (paths.contains("values")) {
    values.emplace(paths.at("values"));
  }
}

std::optional<Precision> Files::precision() const {
  std::optional<Precision> highest;
  for (const auto* array : {&points, &values, &targets}) {
    if (*array) {
      highest = std::max(highest.value_or(Precision::f32), (*array)->precision());
    }
  }
  return highest;
}

void Files::check_values(const Problem& problem) const {
  std::vector<double> largest;
  for (const auto& [array, noun] : {std::pair{&points, "point"}, std::pair{&targets, "target"}}) {
    if (*array) {
      double& most = largest.emplace_back(0);
      for_each_coordinate(**array, noun, problem.precision,
                          [&](Size /*axis*/, double x) { most = std::max(most, std::abs(x)); });
    }
  }
  if (largest.size() == 2 && !std::isfinite(largest[0] * largest[1])) {
    throw UsageError("the product of a point and a target overflows f64");
  }
  if (!values) {
    return;
  }
  const long double size = values->largest_part();
  with_real_type(problem.precision, [&]<class Real>(Real) {
    using Limits = std::numeric_limits<Real>;
    // A kernel's weights, and their transform, scale the values by up to this much on the way.
    constexpr long double margin = 0x1p20;
    const bool too_large = size * margin * problem.input_count() > Limits::max();
    if (too_large || (size > 0 && size * Limits::epsilon() < Limits::min() * margin)) {
      throw UsageError(fmt::format(
          "the values in '{}' are so {} (up to {:.3g}) that the transform could {} {}; scale them",
          values->name(), too_large ? "large" : "small", size, too_large ? "overflow" : "underflow",
          to_string(problem.precision)));
    }
  });
}

Scenario make_scenario(Notation notation, const Files& files, Precision precision) {
  Problem problem{
      .type = notation.type.value_or(files.targets ? Type::three : Type::one),
      .precision = precision,
      .tolerance = notation.tolerance.value_or(precision == Precision::f32 ? 1e-5 : 1e-9),
      .sign = notation.sign,
      .order = notation.order};
  if (files.points) {
    take_size(notation.points, files.points->shape()[0], "points", *files.points);
  }
  if (files.targets) {
    take_size(notation.targets, files.targets->shape()[0], "targets", *files.targets);
  }
  check_keys(notation, problem, files);
  if (files.values) {
    (problem.spreads() ? read_strengths : read_modes)(notation, files, *files.values);
  }
  if (files.points && files.targets) {
    notation.modes = equivalent_modes(*files.points, *files.targets, precision);
  }
  if (!notation.modes) {
    throw UsageError("it needs the modes, as in modes=256x256");
  }
  problem.modes = *notation.modes;
  for (const auto* array : {&files.points, &files.targets}) {
    if (*array && columns(**array) != problem.rank()) {
      throw UsageError(fmt::format("modes={} needs {} coordinates in each row of {}",
                                   fmt::join(problem.modes, "x"), problem.rank(),
                                   (*array)->described()));
    }
  }
  problem.batch = notation.batch.value_or(1);
  if (problem.batch < 1) {
    throw UsageError("its batch has no members");
  }
  check_sizes(problem);
  problem.points = notation.points.value_or(problem.mode_count());
  problem.targets = problem.type == Type::three ? notation.targets.value_or(problem.points) : 0;
  check_sizes(problem);
  return {problem,
          notation.distribution.value_or(files.points ? Distribution::file : Distribution::uniform),
          notation.units};
}

Shape output_shape(const Problem& problem, const Files& files) {
  const bool on_modes = problem.spreads() && problem.type != Type::three;
  Shape shape = on_modes ? problem.modes : Shape{problem.output_count()};
  const Size input_rank = problem.spreads() ? 1 : problem.rank();
  if (problem.batch > 1 || (files.values && std::ssize(files.values->shape()) > input_rank)) {
    shape.insert(shape.begin(), problem.batch);
  }
  return shape;
}

}  // namespace fftarena::nufft
