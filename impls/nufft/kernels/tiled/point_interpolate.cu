// Interpolation in one and two dimensions, a thread for each point, unrolled. Points that are
// sorted nearly to the cell make a warp read a few neighbouring lines of L1. It is bound by that
// cache's bandwidth, and by the scattered writes of the results.

#include "impls/nufft/kernels/tiled/sweep.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// The weighted sum along one row of the grid, which wraps around at the row's end.
template <class Real, int Width>
__device__ FFTARENA_INLINE Complex<Real> sum_row(const Complex<Real>* row, int first, int length,
                                                 const Array<Real, Width>& weights) {
  Complex<Real> sum{};
  FFTARENA_UNROLL
  for (int i = 0; i < Width; ++i) {
    const int cell = first + i;
    sum += row[cell < length ? cell : cell - length] * weights[i];
  }
  return sum;
}

/// `KnownSorted` leaves out the code that folds unsorted points, which is not free even if unused.
template <class Real, int Width, int Rank, bool KnownSorted = false>
__global__ void interpolate_points(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  const Points& points = args.points;
  const Piece piece = points.piece(block_number());
  const Complex<Real>* grid = args.template input<Real>();
  const int length = points.axis(2).length;
  const auto place_of = [&](int axis, int j) {
    return KnownSorted ? points.unpack<Real>(axis, points.position<Real>(axis, j))
                       : points.place<Real>(axis, j);
  };
  FFTARENA_LOOP
  for (int j = piece.begin + thread_number(); j < piece.end; j += block_size()) {
    const int index = KnownSorted ? points.indices[j] : points.index(j);
    const Place<Real> column = place_of(2, j);
    const int first = piece.corner[2] + column.cell;
    const Array<Real, Width> weights = args.polynomials.weights(column.offset);
    Complex<Real> sum{};
    if constexpr (Rank == 1) {
      sum = sum_row(grid, first, length, weights);
    } else {
      const Place<Real> place = place_of(1, j);
      const Array<Real, Width> factors = args.polynomials.weights(place.offset);
      int row = piece.corner[1] + place.cell;
      FFTARENA_UNROLL
      for (int r = 0; r < Width; ++r) {
        sum += sum_row(grid + Size{row} * length, first, length, weights) * factors[r];
        row = row + 1 < points.axis(1).length ? row + 1 : 0;
      }
    }
    args.template output<Real>()[index] = sum;
  }
}

}  // namespace

void use_point_interpolation(Scheme& scheme, const Gridding& gridding) {
  with_real_and_width(gridding, [&]<class Real, int Width>() {
    const auto in_2d = scheme.sorting.sorts ? interpolate_points<Real, Width, 2, true>
                                            : interpolate_points<Real, Width, 2>;
    set_kernel(scheme, gridding.lengths.size() == 1 ? interpolate_points<Real, Width, 1> : in_2d,
               gridding, 128);
  });
}

}  // namespace fftarena::kernels::nufft
