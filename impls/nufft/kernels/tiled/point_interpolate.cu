// Interpolation in one and two dimensions, a thread for each point, unrolled. Points that are
// sorted nearly to the cell make a warp read a few neighbouring lines of L1. It is bound by that
// cache's bandwidth, and by the scattered writes of the results.

#include "impls/nufft/kernels/tiled/sweep.hpp"

namespace fftarena::kernels::nufft {
namespace {

constexpr int block_threads = 128;

/// Left alone, the compiler keeps a footprint's addresses in registers from one member to the next.
constexpr int blocks_per_sm(Size weight_bytes) {
  return weight_bytes <= 24 ? 8 : weight_bytes <= 32 ? 6 : weight_bytes <= 80 ? 5 : 3;
}

/// A thread uses its point's weights for so many members of a batch.
constexpr int members_in_thread = 4;

/// The weighted sum along one row of the grid. If it `Wraps`, it may pass the row's end.
template <bool Wraps, class Real, int Width>
__device__ FFTARENA_INLINE Complex<Real> sum_row(const Complex<Real>* row, int first, int length,
                                                 const Array<Real, Width>& weights) {
  Complex<Real> sum{};
  FFTARENA_UNROLL
  for (int i = 0; i < Width; ++i) {
    sum += (row + first)[Wraps && first + i >= length ? i - length : i] * weights[i];
  }
  return sum;
}

template <class Real, int Width, int Rank>
struct Weights {
  [[nodiscard]] __device__ FFTARENA_INLINE Complex<Real> sum(const Points& points,
                                                             const Complex<Real>* grid) const {
    const int length = points.axis(2).length;
    if constexpr (Rank == 1) {
      return sum_row<true>(grid, column, length, of_columns);
    }
    Complex<Real> total{};
    if (column + Width <= length && row + Width <= points.axis(1).length) {
      FFTARENA_UNROLL
      for (int r = 0; r < Width; ++r) {
        total +=
            sum_row<false>(grid + Size{row + r} * length, column, length, of_columns) * of_rows[r];
      }
      return total;
    }
    FFTARENA_UNROLL
    for (int r = 0; r < Width; ++r) {
      const int own = row + r - (row + r < points.axis(1).length ? 0 : points.axis(1).length);
      total += sum_row<true>(grid + Size{own} * length, column, length, of_columns) * of_rows[r];
    }
    return total;
  }

  int column;
  Array<Real, Width> of_columns;
  int row = 0;
  Array<Real, Width> of_rows = {};
};

/// `KnownSorted` leaves out the code that folds unsorted points, which is not free even if unused.
template <class Real, int Width, int Rank, bool KnownSorted = false>
__global__ void __launch_bounds__(block_threads, blocks_per_sm(Width * sizeof(Real)))
    interpolate_points(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  const Points& points = args.points;
  const Piece piece = points.piece(block_number() % points.piece_count);
  const int first_member = block_number() / points.piece_count * members_in_thread;
  const auto place_of = [&](int axis, int j) {
    return KnownSorted ? points.unpack<Real>(axis, points.position<Real>(axis, j))
                       : points.place<Real>(axis, j);
  };
  FFTARENA_LOOP
  for (int j = piece.begin + thread_number(); j < piece.end; j += block_size()) {
    const int index = KnownSorted ? points.indices[j] : points.index(j);
    const Place<Real> column = place_of(2, j);
    Weights<Real, Width, Rank> weights{piece.corner[2] + column.cell,
                                       args.polynomials.weights(column.offset)};
    if constexpr (Rank == 2) {
      const Place<Real> row = place_of(1, j);
      weights.row = piece.corner[1] + row.cell;
      weights.of_rows = args.polynomials.weights(row.offset);
    }
    FFTARENA_LOOP
    for (int member = first_member;
         member < first_member + members_in_thread && member < args.members; ++member) {
      args.template output<Real>(member)[index] =
          weights.sum(points, args.template input<Real>(member));
    }
  }
}

}  // namespace

void use_point_interpolation(Scheme& scheme, const Gridding& gridding) {
  with_real_and_width(gridding, [&]<class Real, int Width>() {
    const auto in_2d = scheme.sorting.sorts ? interpolate_points<Real, Width, 2, true>
                                            : interpolate_points<Real, Width, 2>;
    set_kernel<Real, Width>(
        scheme, gridding,
        {gridding.lengths.size() == 1 ? interpolate_points<Real, Width, 1> : in_2d, block_threads,
         0, members_in_thread});
  });
}

}  // namespace fftarena::kernels::nufft
