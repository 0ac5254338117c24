#pragma once

#include <fftarena/runtime/host_device.hpp>

#include "impls/nufft/kernels/kernel.hpp"

namespace fftarena::kernels::nufft {

/// Axes and points are indexed with an int.
inline constexpr Size max_fine_length = Size{1} << 30;
inline constexpr Size max_points = (Size{1} << 31) - (Size{1} << 20);

/// The smallest even number of at least `min_length` that has no prime factor above 5.
Size smooth_length(Size min_length);

/// The lengths of the grid that is transformed for these modes.
Lengths fine_lengths(const Lengths& modes, const Kernel& kernel);

/// The grid of the points. Type 3 has a second, finer one, for its FFT and its targets.
using Grids = std::vector<Lengths>;

/// For type 3 they are upper bounds, since the points decide.
Grids expected_grids(const Problem& problem, const Kernel& kernel);

/// These throw Unsupported for sizes past the limits.
void check_point_count(Size count);
void check_grid(const Lengths& lengths, int width);

/// The wave number of the mode at an index of an axis.
FFTARENA_HOST_DEVICE inline int wave_number(int position, int modes, Order order) {
  if (order == Order::centred) {
    return position - modes / 2;
  }
  return position < (modes + 1) / 2 ? position : position - modes;
}

/// The index of a wave number, which must be on the axis.
FFTARENA_HOST_DEVICE inline int mode_position(int k, int modes, Order order) {
  if (order == Order::centred) {
    return k + modes / 2;
  }
  return k < 0 ? k + modes : k;
}

}  // namespace fftarena::kernels::nufft
