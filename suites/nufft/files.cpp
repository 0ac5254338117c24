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

/// For type 3, when files give both the points and the targets.
std::vector<Size> equivalent_modes(const PointFile& points, const PointFile& targets,
                                   Precision precision) {
  if (points.rank() != targets.rank()) {
    throw UsageError(fmt::format("the points in {}, and the targets in {}, differ in dimension",
                                 points.array().described(), targets.array().described()));
  }
  const auto sources = points.extents(precision);
  const auto frequencies = targets.extents(precision);
  std::vector<Size> modes;
  for (std::size_t axis = 0; axis < sources.size(); ++axis) {
    const double length = std::ceil(2 / std::numbers::pi * sources[axis].half_width() *
                                    frequencies[axis].half_width());
    modes.push_back(static_cast<Size>(std::clamp(length, 1.0, 0x1p60)));
  }
  return modes;
}

struct Batch {
  Size members;
  bool is_last;
};

/// How an array holds a batch of arrays of a shape. Axes of length 1 do not count. Only a
/// column-major array, as from MATLAB or BART, may have the batch last.
std::optional<Batch> find_batch(const NpyArray& values, const Shape& member, bool prefers_last) {
  const Shape all = squeezed_shape(values.shape());
  const Shape one = squeezed_shape(member);
  if (all == one) {
    return Batch{1, false};
  }
  for (const bool is_last : {prefers_last, !prefers_last}) {
    if ((!is_last || values.is_column_major()) && all.size() == one.size() + 1 &&
        std::equal(one.begin(), one.end(), all.begin() + (is_last ? 0 : 1))) {
      return Batch{is_last ? all.back() : all.front(), is_last};
    }
  }
  return std::nullopt;
}

/// Strengths are arranged as their points are. They may also be flat, unless the points are
/// column-major, which leaves it open how they were flattened.
std::optional<Batch> find_strengths(const NpyArray& values, const PointFile& points) {
  const auto batch = find_batch(values, points.shape(), points.is_transposed());
  return batch || points.array().is_column_major() ? batch
                                                   : find_batch(values, {points.count()}, false);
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
  if (files.points && !shape.empty()) {
    const PointFile& points = *files.points;
    const auto batch = find_strengths(values, points);
    if (batch) {
      take_size(notation.batch, batch->members, "batch", values);
      return;
    }
    if (points.shape().size() > 1) {
      throw UsageError(fmt::format(
          "the points in '{}' need strengths of the shape {}, perhaps after an axis for the batch, "
          "unlike {}",
          points.array().name(), format_shape(points.shape()), values.described()));
    }
    if (shape.size() <= 2) {
      throw UsageError(fmt::format("there are {} points in '{}', but {} strengths in {}",
                                   points.count(), points.array().name(), shape.back(),
                                   values.described()));
    }
  }
  if (shape.empty() || shape.size() > 2) {
    throw UsageError(
        fmt::format("strengths need the shape (M,) or (batch, M), unlike {}", values.described()));
  }
  take_size(notation.points, shape.back(), "points", values);
  take_size(notation.batch, shape.size() == 2 ? shape[0] : 1, "batch", values);
}

void read_modes(Notation& notation, const Files& files, const NpyArray& values) {
  const Shape& shape = values.shape();
  Size rank = std::ssize(shape);
  if (notation.modes) {
    if (const auto batch = find_batch(values, *notation.modes, false);
        batch && rank > 0 && values.count() > 0) {
      take_size(notation.batch, batch->members, "batch", values);
      return;
    }
    rank = std::ssize(*notation.modes);
  } else if (files.points) {
    rank = files.points->rank();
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
  if (problem.type == Type::three && notation.units.value_or(Units::radians) != Units::radians) {
    throw UsageError("type 3 has no period, and so no units=grid or units=cycles");
  }
  if ((problem.type == Type::three || problem.is_one_step()) && notation.order == Order::fft) {
    throw UsageError("only types 1 and 2 have modes to put in order");
  }
}

}  // namespace

Files::Files(const Strings& paths, std::optional<int> rank) {
  if (paths.contains("points")) {
    points.emplace(paths.at("points"), "point", rank);
  }
  if (paths.contains("targets")) {
    targets.emplace(paths.at("targets"), "target", rank);
  }
  if (paths.contains("values")) {
    values.emplace(paths.at("values"));
  }
}

std::optional<Precision> Files::precision() const {
  std::optional<Precision> highest = values ? std::optional(values->precision()) : std::nullopt;
  for (const auto* coordinates : {&points, &targets}) {
    if (*coordinates) {
      highest = std::max(highest.value_or(Precision::f32), (*coordinates)->array().precision());
    }
  }
  return highest;
}

bool Files::has_batch_last(const Problem& problem) const {
  if (!values || (problem.spreads() && !points)) {
    return false;
  }
  const auto batch = problem.spreads() ? find_strengths(*values, *points)
                                       : find_batch(*values, problem.modes, false);
  return batch && batch->is_last;
}

void Files::check_values(const Problem& problem) const {
  std::vector<double> largest;
  for (const auto* coordinates : {&points, &targets}) {
    if (*coordinates) {
      double& reach = largest.emplace_back(0);
      for (const auto& extent : (*coordinates)->extents(problem.precision)) {
        reach = std::max(reach, extent.reach());
      }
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
    take_size(notation.points, files.points->count(), "points", files.points->array());
  }
  if (files.targets) {
    take_size(notation.targets, files.targets->count(), "targets", files.targets->array());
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
    if (*array && (*array)->rank() != problem.rank()) {
      throw UsageError(fmt::format("modes={} needs {} coordinates in each row of {}",
                                   fmt::join(problem.modes, "x"), problem.rank(),
                                   (*array)->array().described()));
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
          notation.units.value_or(Units::radians)};
}

Shape output_shape(const Problem& problem, const Files& files) {
  const auto arranged = [](const std::optional<PointFile>& file, Size count) {
    return file ? file->shape() : Shape{count};
  };
  const Shape at_points = arranged(files.points, problem.points);
  Shape shape = problem.spreads() ? problem.modes : at_points;
  if (problem.type == Type::three) {
    shape = arranged(files.targets, problem.targets);
  }
  Shape one_member = problem.spreads() ? at_points : problem.modes;
  one_member.insert(one_member.begin(), 1);
  if (problem.batch > 1 || (files.values && files.values->shape() == one_member)) {
    shape.insert(shape.begin(), problem.batch);
  }
  return shape;
}

}  // namespace fftarena::nufft
