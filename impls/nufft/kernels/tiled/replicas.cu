// The last stage of a crowded bin's sums; see sums.hpp. A register has summed the points of a
// piece, and a replica some of the pieces. Here a thread sums one real of all the bin's replicas,
// with compensation, and adds it to the grid.
//
// There are few threads, so this kernel is bound by the latency of their loads.

#include <fftarena/runtime/launch.hpp>

#include "impls/nufft/kernels/polynomials.hpp"
#include "impls/nufft/kernels/sums.hpp"
#include "impls/nufft/kernels/tiled/schemes.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// The loads that a thread has in flight.
constexpr int loads_at_once = 16;

struct ReplicaArgs : GriddingArgs {
  int blocks_for_bin;
};

/// Sums `count` reals that are `stride` apart, and leaves zeros in their place.
template <class Real>
__device__ Real take_sum(Real* reals, int count, Size stride) {
  Real sum = 0;
  Real excess = 0;
  for (int first = 0; first < count; first += loads_at_once) {
    Array<Real, loads_at_once> terms;
    FFTARENA_UNROLL
    for (int i = 0; i < loads_at_once; ++i) {
      terms[i] = first + i < count ? reals[(first + i) * stride] : 0;
    }
    FFTARENA_UNROLL
    for (int i = 0; i < loads_at_once; ++i) {
      if (terms[i] != 0) {
        add_compensated(sum, excess, terms[i]);
        reals[(first + i) * stride] = 0;
      }
    }
  }
  return sum;
}

template <class Real>
__global__ void sum_replicas(const FFTARENA_GRID_CONSTANT ReplicaArgs args) {
  const int real = block_number() % args.blocks_for_bin * block_size() + thread_number();
  const Size stride = args.replicas.reals_in_each();
  if (real >= stride) {
    return;
  }
  const CrowdedBin bin = args.points.crowded_bins[block_number() / args.blocks_for_bin];
  const Real sum =
      take_sum(args.replicas.reals<Real>(bin.first_replica) + real, bin.replica_count, stride);
  if (sum == 0) {
    return;
  }
  const Bins& axes = args.replicas.axes;
  const int row = real / 2 / axes[2].length;
  const Size cell = args.points.grid_offset(bin.corner[0] + row / axes[1].length,
                                            bin.corner[1] + row % axes[1].length,
                                            bin.corner[2] + real / 2 % axes[2].length);
  // The tiles of neighbouring bins overlap.
  atomicAdd(static_cast<Real*>(args.to) + 2 * cell + real % 2, sum);
}

}  // namespace

void use_replicas(Scheme& scheme, const Gridding& gridding) {
  scheme.sorting.max_replica_pieces = max_sum_terms(gridding);
  for (int axis = max_axes - static_cast<int>(gridding.lengths.size()); axis < max_axes; ++axis) {
    scheme.replica_axes[axis].length =
        scheme.sorting.bins[axis].side +
        compiled_width(gridding.kernel.width, gridding.real_bytes()) - 1;
  }
  const auto kernel =
      gridding.precision == Precision::f32 ? sum_replicas<float> : sum_replicas<double>;
  scheme.launch = [spread = std::move(scheme.launch), kernel](const GriddingArgs& args,
                                                              cudaStream_t stream) {
    spread(args, stream);
    const Size blocks = divide_up(args.replicas.reals_in_each(), usual_block);
    launch(kernel, {args.points.crowded_count * blocks}, stream,
           ReplicaArgs{args, static_cast<int>(blocks)});
  };
}

}  // namespace fftarena::kernels::nufft
