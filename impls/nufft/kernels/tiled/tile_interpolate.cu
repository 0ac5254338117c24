// Interpolation in three dimensions with a narrow kernel, for which a sweep would spend most of its
// arithmetic on zeros. A block copies a bin's tile to shared memory, and a thread sums each point's
// footprint there. It is bound by shared memory's bank conflicts.

#include "impls/nufft/kernels/tiled/sweep.hpp"

namespace fftarena::kernels::nufft {
namespace {

constexpr int tile_threads = 256;

template <int Width>
struct BoxTile {
  static constexpr int planes = box_planes + Width - 1;
  static constexpr int side = box_side + Width - 1;
  static constexpr int cells = planes * side * side;
};

/// A thread keeps to one column and row, so it wraps those once.
template <class Real, int Width>
__device__ FFTARENA_INLINE void load_tile(const Points& points, const Cell& corner,
                                          const Complex<Real>* grid, Complex<Real>* tile) {
  using Tile = BoxTile<Width>;
  const Size plane = Size{points.axis(1).length} * points.axis(2).length;
  FFTARENA_LOOP
  for (int i = thread_number(); i < Tile::side * Tile::side; i += tile_threads) {
    const Complex<Real>* line =
        grid + points.grid_offset(0, corner[1] + i / Tile::side, corner[2] + i % Tile::side);
    Array<Complex<Real>, Tile::planes> values;
    int number = corner[0];
    FFTARENA_UNROLL
    for (int p = 0; p < Tile::planes; ++p) {
      values[p] = line[number * plane];
      number = number + 1 < points.axis(0).length ? number + 1 : 0;
    }
    FFTARENA_UNROLL
    for (int p = 0; p < Tile::planes; ++p) {
      tile[p * Tile::side * Tile::side + i] = values[p];
    }
  }
}

template <class Real, int Width>
__global__ void __launch_bounds__(tile_threads, 4)
    interpolate_in_tile(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  constexpr int side = BoxTile<Width>::side;
  const Points& points = args.points;
  const Piece piece = points.pieces[block_number() / args.members];
  const int member = block_number() % args.members;
  auto* tile = shared_at<Complex<Real>>(0);
  load_tile<Real, Width>(points, piece.corner, args.template input<Real>(member), tile);
  __syncthreads();
  FFTARENA_LOOP
  for (int j = piece.begin + thread_number(); j < piece.end; j += tile_threads) {
    const int index = points.indices[j];
    Array<Array<Real, Width>, max_axes> weights;
    int first = 0;
    FFTARENA_UNROLL
    for (int axis = 0; axis < max_axes; ++axis) {
      const Place<Real> place = points.unpack<Real>(axis, points.position<Real>(axis, j));
      weights[axis] = args.polynomials.weights(place.offset);
      first = first * side + place.cell;
    }
    Complex<Real> total{};
    FFTARENA_UNROLL
    for (int a = 0; a < Width; ++a) {
      Complex<Real> plane{};
      FFTARENA_UNROLL
      for (int b = 0; b < Width; ++b) {
        Complex<Real> row{};
        FFTARENA_UNROLL
        for (int c = 0; c < Width; ++c) {
          row += tile[first + (a * side + b) * side + c] * weights[2][c];
        }
        plane += row * weights[1][b];
      }
      total += plane * weights[0][a];
    }
    args.template output<Real>(member)[index] = total;
  }
}

}  // namespace

void use_tile_interpolation(Scheme& scheme, const Gridding& gridding) {
  with_real_and_width(gridding, [&]<class Real, int Width>() {
    if constexpr (suits_boxes(Width, sizeof(Real))) {
      set_kernel<Real, Width>(scheme, gridding,
                              {interpolate_in_tile<Real, Width>, tile_threads,
                               BoxTile<Width>::cells * Size{sizeof(Complex<Real>)}});
    }
  });
}

}  // namespace fftarena::kernels::nufft
