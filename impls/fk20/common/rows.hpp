#pragma once

#include <fftarena/sizes.hpp>

#include "impls/fk20/common/arithmetic/curve.hpp"

namespace fftarena::fk20 {

/// Some of the rows of points that are stored as [position][row].
struct Rows {
  Jacobian* first = nullptr;
  Size stride = 0;

  [[nodiscard]] FK20_INLINE Jacobian& at(Size position, Size row) const {
    return first[position * stride + row];
  }
};

/// Lays out a job that has an item for each task and row. Each task has `lanes` items, of which the
/// first `rows` work. With a multiple of 32, a warp has one task, and does not diverge.
struct Tasks {
  Size count = 0;
  Size rows = 0;
  Size lanes = 0;

  [[nodiscard]] Size items() const { return count * lanes; }
  [[nodiscard]] FK20_INLINE Size task(Size item) const { return item / lanes; }
  [[nodiscard]] FK20_INLINE Size row(Size item) const { return item % lanes; }
};

}  // namespace fftarena::fk20
