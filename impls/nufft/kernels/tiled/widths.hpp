#pragma once

#include "impls/nufft/kernels/kernel.hpp"

namespace fftarena::kernels::nufft {

/// A warp covers this many cells of a row, with a lane for each real and each imaginary part.
inline constexpr int warp_columns = 16;
inline constexpr int warp_size = 2 * warp_columns;

/// The tolerances that f32 takes need no more than 8.
constexpr int max_compiled_width(Size real_bytes) {
  return real_bytes == 4 ? 8 : max_width;
}

/// The widths that CUDA code is compiled for. A narrower kernel has zeros at its end.
constexpr int compiled_width(int width, Size real_bytes) {
  if (width <= 4 || real_bytes == 4) {
    return width <= 4 ? 4 : width;
  }
  return width > 12 ? max_width : width + width % 2;
}

/// In 3D, a narrow kernel interpolates from a tile in shared memory, whose bin is a box of this
/// size.
inline constexpr int box_planes = 8;
inline constexpr int box_side = 16;

constexpr bool suits_boxes(int width, Size real_bytes) {
  return real_bytes == 4 && width <= 6;
}

}  // namespace fftarena::kernels::nufft
