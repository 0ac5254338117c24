#pragma once

#include "impls/fk20/kernels/arithmetic/curve.hpp"
#include "impls/fk20/kernels/user_data.hpp"

namespace fftarena::kernels::fk20 {

/// Consecutive rows of an array of points that is stored as [position][row].
struct Rows {
  Jacobian* first = nullptr;
  Size stride = 0;

  [[nodiscard]] FK20_INLINE Jacobian* at(Size position, Size row) const {
    return first + (position * stride + row);
  }
};

/// Maps a kernel's items to tasks and rows. Each task has `lanes` items, and those from `rows` on
/// are idle. If `lanes` is a multiple of 32, each warp has one task, and does not diverge.
struct Tasks {
  Size count = 0;
  Size rows = 0;
  Size lanes = 0;

  [[nodiscard]] Size items() const { return count * lanes; }
  [[nodiscard]] FK20_INLINE Size task(Size item) const { return item / lanes; }
  [[nodiscard]] FK20_INLINE Size row(Size item) const { return item % lanes; }
};

/// Gives each task whole warps, unless rows are so few and tasks so many that idle lanes would cost
/// more than divergence does. A warp whose lanes have different scalars takes about 3 times as
/// long.
inline Tasks device_tasks(Size count, Size rows) {
  constexpr Size warp = 32;
  // An H100 has 528 warp schedulers.
  const bool packs = 3 * rows < warp && count > 3 * 528;
  return {count, rows, packs ? rows : round_up(rows, warp)};
}

}  // namespace fftarena::kernels::fk20
