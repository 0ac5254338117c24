#include "suites/nufft/point_file.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

namespace fftarena::nufft {

PointFile::PointFile(const std::string& path, std::string noun, std::optional<int> rank)
    : array_(path), noun_(std::move(noun)), shape_(array_.shape()) {
  if (!array_.holds_reals()) {
    throw UsageError(
        fmt::format("the {}s in '{}' are complex, and coordinates are real; for kx + i ky, stack "
                    "the two parts on a last axis",
                    noun_, array_.name()));
  }
  // If neither way fits the case's rank, the case is refused later, for that.
  if (shape_.size() != 1 && !read_as(false, rank) && !read_as(true, rank) &&
      !read_as(false, std::nullopt) && !read_as(true, std::nullopt)) {
    throw UsageError(
        fmt::format("the {}s need the shape (M,) or (M, d), or else (d, M) or (shots, samples, d), "
                    "with d up to 3, unlike "
                    "{}",
                    noun_, array_.described()));
  }
}

bool PointFile::read_as(bool is_transposed, std::optional<int> rank) {
  const Shape& all = array_.shape();
  const Size columns = all.empty() ? 0 : (is_transposed ? all.front() : all.back());
  if (columns < 1 || columns > max_axes || columns < rank.value_or(1)) {
    return false;
  }
  is_transposed_ = is_transposed;
  columns_ = static_cast<int>(columns);
  rank_ = rank.value_or(columns_);
  shape_ = Shape(all.begin() + (is_transposed ? 1 : 0), all.end() - (is_transposed ? 0 : 1));
  // BART gives a trajectory in 2D a third coordinate of 0.
  for (int axis = rank_; axis < columns_; ++axis) {
    for (Size point = 0; point < count(); ++point) {
      if (at(point, axis) != 0) {
        return false;
      }
    }
  }
  return true;
}

std::vector<PointFile::Extent> PointFile::extents(Precision precision) const {
  std::vector<Extent> extents(rank_);
  for (Size point = 0, points = count(); point < points; ++point) {
    for (int axis = 0; axis < rank_; ++axis) {
      const long double given = at(point, axis);
      const double x = with_real_type(
          precision, [&]<class Real>(Real) -> double { return static_cast<Real>(given); });
      if (!std::isfinite(x)) {
        throw UsageError(fmt::format(
            "{} {} in '{}' is not finite{}: its coordinate {} is {}", noun_,
            shape_.size() > 1 ? format_index(unravel(point, shape_)) : std::to_string(point),
            array_.name(), std::isfinite(given) ? " in " + to_string(precision) : "", axis, given));
      }
      Extent& extent = extents[axis];
      extent =
          point == 0 ? Extent{x, x} : Extent{std::min(extent.low, x), std::max(extent.high, x)};
    }
  }
  return extents;
}

std::optional<std::string> PointFile::units_warning(const Problem& problem) const {
  // A trajectory's ends often lie a little beyond its period.
  constexpr double slack = 1.02;
  Extent all;
  double share_of_grid = 0;
  for (int axis = 0; const Extent& extent : extents(Precision::f64)) {
    all = {std::min(all.low, extent.low), std::max(all.high, extent.high)};
    share_of_grid =
        std::max(share_of_grid, extent.reach() / static_cast<double>(problem.modes[axis++]));
  }
  const auto warning = [&](const char* units, const char* name) {
    return fmt::format(
        "the points in '{}' lie in [{:.4g}, {:.4g}], and are taken as radians. If they are {}, add "
        "units={} to the case; units=radians ends this warning",
        array_.name(), all.low, all.high, units, name);
  };
  if (all.reach() > 0 && all.reach() <= (all.low < 0 ? slack / 2 : slack)) {
    return warning("cycles, with a period of 1", "cycles");
  }
  // Radians too may be spread over a few periods.
  const double periods = all.reach() / (2 * std::numbers::pi);
  if (periods > slack && share_of_grid >= (periods > 2 ? 0.25 : 0.4) && share_of_grid <= slack) {
    return warning("grid cells, with a period of N", "grid");
  }
  return std::nullopt;
}

}  // namespace fftarena::nufft
