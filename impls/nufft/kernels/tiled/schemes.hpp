#pragma once

#include "impls/nufft/kernels/cuda/scheme.hpp"
#include "impls/nufft/kernels/tiled/widths.hpp"

namespace fftarena::kernels::nufft {

/// The rows that one warp of a sweep holds in registers, for a compiled width.
FFTARENA_HOST_DEVICE constexpr int warp_rows(int rank, int width) {
  if (rank < 3) {
    return 1;
  }
  return width <= 10 ? 8 : 4;
}

/// These fill in the rest of a scheme whose `sorting` is set. A sweep's blocks have `warps` warps,
/// unless they use tensor cores, which they do only if they `may_use_mma`.
void use_sweep_spreading(Scheme& scheme, const Gridding& gridding, int warps, bool may_use_mma);
/// In three dimensions.
void use_sweep_interpolation(Scheme& scheme, const Gridding& gridding, int warps, bool may_use_mma);
void use_tile_interpolation(Scheme& scheme, const Gridding& gridding);
/// In one or two.
void use_point_interpolation(Scheme& scheme, const Gridding& gridding);

/// Lets the bins of a spreading scheme be crowded, and has it sum their replicas after its kernel.
void use_replicas(Scheme& scheme, const Gridding& gridding);

}  // namespace fftarena::kernels::nufft
