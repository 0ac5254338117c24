#pragma once

#include <vector>

#include "impls/nufft/kernels/pipeline.hpp"

namespace fftarena::kernels::nufft {

/// Maps between the modes of one axis and the cells of the fine grid.
template <class Real>
struct AxisMap {
  int modes = 1;
  int length = 1;
  Order order = Order::centred;
  /// The deconvolution factors, indexed by |k|.
  const Real* factors = nullptr;

  /// `place` is a mode's cell.
  struct Link {
    int place;
    Real factor;
  };

  [[nodiscard]] FFTARENA_HOST_DEVICE Link from_mode(int position) const {
    const int k = wave_number(position, modes, order);
    return {k < 0 ? k + length : k, factors[k < 0 ? -k : k]};
  }
};

/// Always three axes. Those that a problem lacks come first, and have one mode on one cell.
template <class Real>
using ModeMap = Array<AxisMap<Real>, max_axes>;

/// The factors of all three axes, one after another.
template <class Real>
std::vector<Real> factor_table(const FineGridSpec& spec) {
  const KernelTransform transform(spec.gridding.kernel);
  std::vector<Real> table(max_axes - spec.modes.size(), 1);
  for (std::size_t axis = 0; axis < spec.modes.size(); ++axis) {
    const auto factors =
        deconvolution_factors(transform, spec.modes[axis], spec.gridding.lengths[axis]);
    table.insert(table.end(), factors.begin(), factors.end());
  }
  return table;
}

/// `table` is the result of `factor_table`, in the backend's memory.
template <class Real>
ModeMap<Real> make_mode_map(const FineGridSpec& spec, const Real* table) {
  ModeMap<Real> map;
  const int missing = max_axes - static_cast<int>(spec.modes.size());
  for (int axis = 0; axis < max_axes; ++axis) {
    if (axis >= missing) {
      map[axis] = {static_cast<int>(spec.modes[axis - missing]),
                   static_cast<int>(spec.gridding.lengths[axis - missing]), spec.order};
    }
    map[axis].factors = table;
    table += map[axis].modes / 2 + 1;
  }
  return map;
}

}  // namespace fftarena::kernels::nufft
