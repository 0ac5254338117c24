// As subprob, with the points sorted down to the fine cell. The points of a cell have the same
// footprint, so one thread sums them, and updates the tile once. That pays where cells hold several
// points, and leaves most threads idle where a few cells hold them all.

#include "impls/nufft/variants/baselines/textbook.hpp"

namespace fftarena::kernels::nufft {
namespace {

template <class Real>
__device__ bool share_a_cell(const Points& points, int j, int k) {
  return points.place<Real>(1, j).cell == points.place<Real>(1, k).cell &&
         points.place<Real>(2, j).cell == points.place<Real>(2, k).cell;
}

/// For the points from `first` on that share its cell.
template <class Real>
__device__ void spread_cell(const TextbookArgs<Real>& args, const Tile<Real>& tile, int first,
                            int end) {
  const int width = args.points.given.width;
  Array<Complex<Real>, max_width * max_width> sums;
  Stencil<Real> stencil;
  int j = first;
  do {
    args.fill(stencil, j);
    const Complex<Real> strength = args.template input<Real>()[args.points.index(j)];
    for (int b = 0, i = 0; b < width; ++b) {
      for (int c = 0; c < width; ++c, ++i) {
        Complex<Real> sum = strength * (stencil.weights[1][b] * stencil.weights[2][c]);
        if (j > first) {
          sum += sums[i];
        }
        sums[i] = sum;
      }
    }
    ++j;
  } while (j < end && share_a_cell<Real>(args.points, first, j));
  for (int b = 0, i = 0; b < width; ++b) {
    for (int c = 0; c < width; ++c, ++i) {
      add_atomically(&tile.at(0, stencil.first[1] + b, stencil.first[2] + c), sums[i]);
    }
  }
}

template <class Real>
__global__ void spread_cells(const FFTARENA_GRID_CONSTANT TextbookArgs<Real> args) {
  const Piece piece = args.points.piece(block_number());
  const Tile<Real> tile(args.points, piece);
  tile.clear();
  for (int j = piece.begin + thread_number(); j < piece.end; j += block_size()) {
    if (j == piece.begin || !share_a_cell<Real>(args.points, j - 1, j)) {
      spread_cell(args, tile, j, piece.end);
    }
  }
  tile.add_to(args.template output<Real>());
}

}  // namespace

Scheme paul_scheme(const SchemeRequest& request) {
  Scheme scheme = scheme_with_tiles(request, 0);
  scheme.sorting.grains = {{1, 1, 1}};
  set_kernel(scheme, request, []<class Real>(Real) { return spread_cells<Real>; });
  return scheme;
}

}  // namespace fftarena::kernels::nufft
