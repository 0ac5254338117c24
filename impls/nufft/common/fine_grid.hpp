#pragma once

#include <vector>

#include <fftarena/nufft/problem.hpp>
#include <fftarena/variant.hpp>

#include <fftarena/host_device.hpp>

namespace fftarena::nufft {

/// Our variants index an axis, and the points, with an int.
inline constexpr Size longest_fine_axis = Size{1} << 30;
inline constexpr Size most_points = (Size{1} << 31) - (Size{1} << 20);

/// The smallest even number of at least `least` that has no prime factor above 5.
Size smooth_length(Size least);

/// The lengths of the grid that is transformed for these modes.
std::vector<Size> fine_lengths(const std::vector<Size>& modes, int width);

/// The grids of a problem: the one that points are spread on or read from, then for type 3 the
/// finer one that is transformed. For type 3 they are estimates, since the points decide.
std::vector<std::vector<Size>> expected_grids(const Problem& problem);

Size cell_count(const std::vector<Size>& lengths);

/// The reasons for which all of our variants decline a problem.
Refusal shared_refusal(const Problem& problem);

/// Declines work areas that do not fit beside the problem's arrays. `kind` is "host" or "device".
Refusal memory_refusal(const Problem& problem, Size work_bytes, const char* kind, Size free_bytes);

/// The wave number of the mode at a position of an axis.
FFTARENA_HOST_DEVICE inline int wave_number(int position, int modes, Order order) {
  if (order == Order::centred) {
    return position - modes / 2;
  }
  return position < (modes + 1) / 2 ? position : position - modes;
}

/// The position of a wave number, which the axis must hold.
FFTARENA_HOST_DEVICE inline int mode_position(int k, int modes, Order order) {
  if (order == Order::centred) {
    return k + modes / 2;
  }
  return k < 0 ? k + modes : k;
}

}  // namespace fftarena::nufft
