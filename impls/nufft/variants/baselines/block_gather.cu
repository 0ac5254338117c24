// A block owns a bin's cells, a thread for each, and gathers from that bin and from the ghost bins
// whose points reach it. It needs no atomics, but every thread looks at every such point, and a
// cluster keeps only a few blocks busy. Points are binned by their footprint's first cell, so the
// ring of ghosts, w/2 wide around the points themselves, is w - 1 wide on the lower side.

#include "impls/nufft/variants/baselines/textbook.hpp"

namespace fftarena::kernels::nufft {
namespace {

constexpr int batch = 128;

/// A point's strength, and its weights at the block's own cells.
template <class Real>
struct StagedPoint {
  Complex<Real> strength;
  Array<Array<Real, max_gather_side>, max_axes> weights;
};

/// Along one axis, the bins whose points can reach a block. They may wrap around.
struct Sources {
  int first;
  int count;
};

__device__ Sources sources_of(const BinAxis& axis, int corner, int width) {
  const int own = corner / axis.side;
  const int first = (corner - (width - 1) + axis.length) % axis.length / axis.side;
  return {first, first == own ? axis.count : (own - first + axis.count) % axis.count + 1};
}

template <class Real>
__device__ void stage_point(const TextbookArgs<Real>& args, int j, const Cell& its_corner,
                            const Cell& own_corner, StagedPoint<Real>& staged) {
  const Points& points = args.points;
  staged.strength = args.template input<Real>()[points.index(j)];
  for (int axis = 0; axis < max_axes; ++axis) {
    const Place<Real> place = points.place<Real>(axis, j);
    for (int i = 0; i < points.axis(axis).side; ++i) {
      const int ahead = own_corner[axis] + i - its_corner[axis] - place.cell;
      const int cell = ahead < 0 ? ahead + points.axis(axis).length : ahead;
      staged.weights[axis][i] =
          cell < points.given.width ? args.evaluator.weight(place.offset, cell) : 0;
    }
  }
}

/// The sum of one bin's points at the thread's cell, which is at offset `own` in the block's bin.
template <class Real>
__device__ Complex<Real> gather_bin(const TextbookArgs<Real>& args, int bin, const Cell& corner,
                                    const Cell& own) {
  auto* staged = shared_at<StagedPoint<Real>>(0);
  const Cell its_corner = bin_corner(args.points.sorting.bins, bin);
  const int end = args.points.bin_starts[bin + 1];
  Complex<Real> total{};
  for (int first = args.points.bin_starts[bin]; first < end; first += batch) {
    const int count = end - first < batch ? end - first : batch;
    for (int i = thread_number(); i < count; i += block_size()) {
      stage_point(args, first + i, its_corner, corner, staged[i]);
    }
    __syncthreads();
    // A separate sum for each batch has less rounding error.
    Complex<Real> sum{};
    for (int i = 0; i < count; ++i) {
      const auto& weights = staged[i].weights;
      sum += staged[i].strength * (weights[0][own[0]] * weights[1][own[1]] * weights[2][own[2]]);
    }
    total += sum;
    __syncthreads();
  }
  return total;
}

template <class Real>
__global__ void __launch_bounds__(1024)
    gather(const FFTARENA_GRID_CONSTANT TextbookArgs<Real> args) {
  const Bins& bins = args.points.sorting.bins;
  const Cell corner = bin_corner(bins, block_number());
  const int row = thread_number() / bins[2].side;
  const Cell own{{row / bins[1].side, row % bins[1].side, thread_number() % bins[2].side}};
  Array<Sources, max_axes> sources;
  bool inside = true;
  for (int axis = 0; axis < max_axes; ++axis) {
    sources[axis] = sources_of(bins[axis], corner[axis], args.points.given.width);
    inside = inside && corner[axis] + own[axis] < bins[axis].length;
  }
  const auto source = [&](int axis, int i) { return (sources[axis].first + i) % bins[axis].count; };
  Complex<Real> sum{};
  for (int a = 0; a < sources[0].count; ++a) {
    for (int b = 0; b < sources[1].count; ++b) {
      for (int c = 0; c < sources[2].count; ++c) {
        const int bin =
            (source(0, a) * bins[1].count + source(1, b)) * bins[2].count + source(2, c);
        sum += gather_bin(args, bin, corner, own);
      }
    }
  }
  if (inside) {
    args.template output<Real>()[args.points.grid_offset(corner[0] + own[0], corner[1] + own[1],
                                                         corner[2] + own[2])] = sum;
  }
}

}  // namespace

Scheme block_gather_scheme(const SchemeRequest& request) {
  const bool single = request.gridding.precision == Precision::f32;
  const Bins bins = cubic_bins(request.gridding, request.tuning, {0, 0, 8});
  Scheme scheme{
      {.bins = bins, .max_piece_points = INT32_MAX},
      batch * static_cast<Size>(single ? sizeof(StagedPoint<float>) : sizeof(StagedPoint<double>)),
      {}};
  set_kernel(
      scheme, request, []<class Real>(Real) { return gather<Real>; },
      bins[0].side * bins[1].side * bins[2].side, bin_count(bins));
  return scheme;
}

}  // namespace fftarena::kernels::nufft
