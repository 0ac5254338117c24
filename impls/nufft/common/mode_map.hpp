#pragma once

#include <vector>

#include "impls/nufft/common/fine_grid.hpp"
#include "impls/nufft/common/pipeline.hpp"

namespace fftarena::nufft {

/// Ties the modes of one axis to the cells of the fine grid.
template <class Real>
struct AxisMap {
  int modes = 1;
  int length = 1;
  Order order = Order::centred;
  /// The deconvolution's, by |k|.
  const Real* factors = nullptr;

  /// Where a mode is on the other side, or -1 for a cell that has none.
  struct Link {
    int place;
    Real factor;
  };

  [[nodiscard]] FFTARENA_HOST_DEVICE Link from_mode(int position) const {
    const int k = wave_number(position, modes, order);
    return {k < 0 ? k + length : k, factors[k < 0 ? -k : k]};
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE Link from_cell(int cell) const {
    const int k = cell < (modes + 1) / 2 ? cell : cell - length;
    if (k < -(modes / 2)) {
      return {-1, 0};
    }
    return {mode_position(k, modes, order), factors[k < 0 ? -k : k]};
  }
};

/// Always three axes. Those that a problem lacks come first, and have one mode on one cell.
template <class Real>
using ModeMap = Array<AxisMap<Real>, most_axes>;

/// The factors of all three axes, one after another.
template <class Real>
std::vector<Real> factor_table(const Spectrum& spectrum) {
  const KernelTransform transform(spectrum.gridding.kernel);
  std::vector<Real> table(most_axes - spectrum.modes.size(), 1);
  for (std::size_t axis = 0; axis < spectrum.modes.size(); ++axis) {
    const auto factors =
        deconvolution_factors(transform, spectrum.modes[axis], spectrum.gridding.lengths[axis]);
    table.insert(table.end(), factors.begin(), factors.end());
  }
  return table;
}

/// `table` is a copy of `factor_table` where the map will be used.
template <class Real>
ModeMap<Real> make_mode_map(const Spectrum& spectrum, const Real* table) {
  ModeMap<Real> map;
  const int missing = most_axes - static_cast<int>(spectrum.modes.size());
  for (int axis = 0; axis < most_axes; ++axis) {
    if (axis >= missing) {
      map[axis] = {static_cast<int>(spectrum.modes[axis - missing]),
                   static_cast<int>(spectrum.gridding.lengths[axis - missing]), spectrum.order};
    }
    map[axis].factors = table;
    table += map[axis].modes / 2 + 1;
  }
  return map;
}

}  // namespace fftarena::nufft
