#pragma once

#include <optional>

#include <fftarena/npy.hpp>

#include "suites/nufft/scenario.hpp"

namespace fftarena::nufft {

/// A user's file of points or targets. Its shape is (M), (..., d) or (d, ...), where the dots are
/// the axes that the points are arranged in, such as shots and samples.
class PointFile {
 public:
  /// `noun` is "point" or "target". `rank` is the case's, if it gives one. Throws UsageError.
  PointFile(const std::string& path, std::string noun, std::optional<int> rank);

  [[nodiscard]] const NpyArray& array() const { return array_; }
  [[nodiscard]] int rank() const { return rank_; }
  /// The points' own axes.
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Size count() const { return array_.count() / columns_; }
  /// Whether d is the first axis.
  [[nodiscard]] bool is_transposed() const { return is_transposed_; }

  /// Points are numbered in C order.
  [[nodiscard]] long double at(Size point, int axis) const {
    return array_.at(is_transposed_ ? axis * count() + point : point * columns_ + axis).real();
  }

  /// An axis's least and greatest coordinate, or 0 and 0 with no points.
  struct Extent {
    double low = 0;
    double high = 0;

    [[nodiscard]] double half_width() const { return high / 2 - low / 2; }
    [[nodiscard]] double reach() const { return std::max(-low, high); }
  };

  /// Once rounded to a precision. Throws UsageError where a coordinate is not finite.
  [[nodiscard]] std::vector<Extent> extents(Precision precision) const;

  /// If the points would make better sense in other units than radians: a warning that names them.
  [[nodiscard]] std::optional<std::string> units_warning(const Problem& problem) const;

 private:
  /// Returns whether this way to read the file gives points of that rank.
  bool read_as(bool is_transposed, std::optional<int> rank);

  NpyArray array_;
  std::string noun_;
  Shape shape_;
  int columns_ = 1;
  /// Further columns hold only zeros.
  int rank_ = 1;
  bool is_transposed_ = false;
};

}  // namespace fftarena::nufft
