#pragma once

#include "impls/fk20/kernels/rows.hpp"

namespace fftarena::kernels::fk20 {

/// From the setup's n powers, with l the cell's size, it writes powers n - l - 1 down to 0, and
/// then l points at infinity.
struct ArrangePowersKernel {
  const Affine* powers;
  Jacobian* points;
  Size count;
  Size cell;

  [[nodiscard]] Size items() const { return count; }

  FK20_INLINE void operator()(Size item) const {
    const Affine power = item < count - cell ? powers[count - cell - 1 - item] : Affine{};
    points[item] = {power.x, power.y, power.y.is_zero() ? Fp{} : Fp::one()};
  }
};

}  // namespace fftarena::kernels::fk20
