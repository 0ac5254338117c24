#pragma once

#include "impls/fk20/kernels/rows.hpp"

namespace fftarena::kernels::fk20 {

/// Decompresses and checks the setup's n powers. With l the cell's size, it writes powers n - l - 1
/// down to 0, and then l points at infinity.
struct ReadSetupKernel {
  const Compressed* powers;
  Jacobian* points;
  Size count;
  Size cell;
  /// Gets point_faults times the point's index, plus its PointFault.
  InvalidIndex invalid;

  [[nodiscard]] Size items() const { return count; }

  FK20_INLINE void operator()(Size item) const {
    Jacobian point{};
    if (const PointFault fault = decompress(powers[item], point); fault != PointFault::none) {
      invalid.record(point_faults * item + static_cast<Size>(fault));
    }
    const Size position = count - cell - 1 - item;
    points[position >= 0 ? position : item] = position >= 0 ? point : Jacobian{};
  }
};

}  // namespace fftarena::kernels::fk20
