#pragma once

// A long axis is cut into parts, which different passes transform. Between passes such an axis is
// in Stockham's order: its finished parts lie lowest, as they will in the output, and the others
// above them, as they lay in the input.
//
// The real axis of a real transform comes first in the forward direction, and last in the backward
// one. If it has several parts, the one that is lowest in the spectrum keeps only its lower half.

#include <vector>

#include "impls/fft/kernels/mixed/code.hpp"
#include "impls/fft/kernels/transform.hpp"

namespace fftarena::kernels::fft::mixed {

struct Part {
  /// In `Transform::axes`.
  int axis;
  Size length;
  /// The products of the axis's earlier and later parts.
  Size before;
  Size after;

  bool operator==(const Part&) const = default;
};

/// For a complex transform of rank 1, out of place: one of its sides may hold only a band.
struct Bands {
  Band input;
  Band output;
};

/// A number for each index: the parts in the order of their transforms, and then the batch's axes.
using PerIndex = std::vector<Size>;

/// The data's shape once the first `done` parts are transformed. Strides count reals.
class Layouts {
 public:
  Layouts(const Transform& transform, const Bands& bands, std::vector<Part> parts);

  [[nodiscard]] const Transform& transform() const { return transform_; }
  [[nodiscard]] const Bands& bands() const { return bands_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] int index_count() const;

  [[nodiscard]] bool is_on_real_axis(int index) const;
  /// Whether some of an axis's parts are done, and others are not.
  [[nodiscard]] bool is_within_axis(int done) const;
  [[nodiscard]] bool is_within_real_axis(int done) const;
  /// The part of the real axis that is lowest in the spectrum.
  [[nodiscard]] int halved_part() const;

  /// A whole half spectrum counts as the halved part, and the real axis's other parts have 1.
  [[nodiscard]] Size extent(int index, int done) const;
  /// The same for an index that a pass over these parts does not transform.
  [[nodiscard]] Size extent_between(int index, int first, int end) const;
  /// A part's stride along its axis.
  [[nodiscard]] Size weight(int part, int done) const;

  [[nodiscard]] PerIndex in_input(int done) const;
  [[nodiscard]] PerIndex in_output(int done) const;

  struct Packed {
    PerIndex strides;
    Size reals;
  };
  /// Complex values in the order of the caller's, with no gaps but to align rows. The other indices
  /// get a stride of 0.
  [[nodiscard]] Packed packed(int done, const std::vector<bool>& has_index) const;

 private:
  /// Whether a column pass cuts its tiles from single rows of the half spectrum, whose odd length
  /// would then misalign them.
  [[nodiscard]] bool has_short_rows(int fastest, int next, int done) const;
  [[nodiscard]] const Axis& axis_of(int index) const;
  [[nodiscard]] PerIndex in_array(int done, Size Axis::* stride, bool has_reals) const;

  const Transform& transform_;
  Bands bands_;
  std::vector<Part> parts_;
  int real_first_ = 0;
  int real_end_ = 0;
};

}  // namespace fftarena::kernels::fft::mixed
