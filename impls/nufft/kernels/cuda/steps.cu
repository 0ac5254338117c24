// The CUDA backend's simple passes over the modes and the points.

#include <numeric>

#include <fftarena/runtime/launch.hpp>

#include "impls/nufft/kernels/cuda/backend.hpp"

namespace fftarena::kernels::nufft {
namespace {

template <class Real>
struct ModeArgs {
  ModeMap<Real> map;
  Size modes;
  bool to_modes;
  const Complex<Real>* from;
  Complex<Real>* to;
};

template <class Real>
__global__ void move_modes(const FFTARENA_GRID_CONSTANT ModeArgs<Real> args) {
  const Size mode = item_number();
  if (mode >= args.modes) {
    return;
  }
  const ModeMap<Real>& map = args.map;
  const Size row = mode / map[2].modes;
  const auto a = map[0].from_mode(static_cast<int>(row / map[1].modes));
  const auto b = map[1].from_mode(static_cast<int>(row % map[1].modes));
  const auto c = map[2].from_mode(static_cast<int>(mode % map[2].modes));
  const Size cell = (Size{a.place} * map[1].length + b.place) * map[2].length + c.place;
  args.to[args.to_modes ? mode : cell] =
      args.from[args.to_modes ? cell : mode] * (a.factor * b.factor * c.factor);
}

constexpr int max_extent_blocks = 512;

/// One launch serves all axes, since few points take less time than the wait for a result.
struct ExtentArgs {
  PointSet points;
  int blocks_of_axis;
  Extent* of_blocks;
};

template <class Real>
__global__ void find_extents(const FFTARENA_GRID_CONSTANT ExtentArgs args) {
  const int axis = block_number() / args.blocks_of_axis;
  const int stride = args.blocks_of_axis * block_size();
  Extent own = args.points.extent_of<Real>(axis, 0);
  for (Size i = item_number() % stride; i < args.points.count; i += stride) {
    own = hull(own, args.points.extent_of<Real>(axis, static_cast<int>(i)));
  }
  auto* all = shared_at<Extent>(0);
  all[thread_number()] = own;
  for (int half = block_size() / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread_number() < half) {
      all[thread_number()] = own = hull(own, all[thread_number() + half]);
    }
  }
  if (thread_number() == 0) {
    args.of_blocks[block_number()] = own;
  }
}

struct FactorArgs {
  Type3Factors factors;
  void* table;
};

template <class Real>
__global__ void tabulate_factors(const FFTARENA_GRID_CONSTANT FactorArgs args) {
  if (const Size i = item_number(); i < args.factors.points.count) {
    static_cast<Complex<Real>*>(args.table)[i] = args.factors.at<Real>(static_cast<int>(i));
  }
}

struct ProductArgs {
  const void* values;
  const void* factors;
  void* products;
  Size count;
};

template <class Real>
__global__ void multiply_values(const FFTARENA_GRID_CONSTANT ProductArgs args) {
  using Value = Complex<Real>;
  if (const Size i = item_number(); i < args.count) {
    static_cast<Value*>(args.products)[i] =
        static_cast<const Value*>(args.values)[i] * static_cast<const Value*>(args.factors)[i];
  }
}

}  // namespace

template <class Real>
void deconvolve(const ModeMap<Real>& map, Direction direction, const void* from, void* to,
                cudaStream_t stream) {
  const Size modes = Size{map[0].modes} * map[1].modes * map[2].modes;
  launch(move_modes<Real>, thread_for_each(modes), stream,
         ModeArgs<Real>{map, modes, direction == Direction::spread,
                        static_cast<const Complex<Real>*>(from), static_cast<Complex<Real>*>(to)});
}

template void deconvolve(const ModeMap<float>&, Direction, const void*, void*, cudaStream_t);
template void deconvolve(const ModeMap<double>&, Direction, const void*, void*, cudaStream_t);

Extents CudaBackend::extents(const PointSet& points, int rank) {
  constexpr Size each = sizeof(Extent);
  if (block_extents_.bytes() == 0) {
    block_extents_ = Buffer(context, max_extent_blocks * each);
  }
  const Size blocks_of_axis =
      std::min<Size>(max_extent_blocks / rank, divide_up(points.count, usual_block));
  std::vector<Extent> of_blocks(rank * blocks_of_axis);
  launch(precision == Precision::f32 ? find_extents<float> : find_extents<double>,
         {std::ssize(of_blocks), usual_block, usual_block * each}, context.stream(),
         ExtentArgs{points, static_cast<int>(blocks_of_axis), block_extents_.data<Extent>()});
  context.copy(of_blocks.data(), block_extents_.data(), std::ssize(of_blocks) * each);
  Extents extents{};
  for (int axis = 0; axis < rank; ++axis) {
    const auto first = of_blocks.begin() + axis * blocks_of_axis;
    extents[axis] = std::accumulate(first, first + blocks_of_axis, *first, hull);
  }
  return extents;
}

void CudaBackend::tabulate(const Type3Factors& factors, void* table) {
  launch(precision == Precision::f32 ? tabulate_factors<float> : tabulate_factors<double>,
         thread_for_each(factors.points.count), context.stream(), FactorArgs{factors, table});
}

void CudaBackend::multiply(const void* values, const void* factors, void* products, Size count) {
  launch(precision == Precision::f32 ? multiply_values<float> : multiply_values<double>,
         thread_for_each(count), context.stream(), ProductArgs{values, factors, products, count});
}

}  // namespace fftarena::kernels::nufft
