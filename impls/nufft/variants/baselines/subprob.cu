// A block for each piece of a bin, with its tile in shared memory, and a thread for each point.
// Spreading is bound by the atomics on that tile, each of which is a loop of compare and swap.

#include "impls/nufft/variants/baselines/textbook.hpp"

namespace fftarena::kernels::nufft {
namespace {

template <class Real>
__global__ void spread_piece(const FFTARENA_GRID_CONSTANT TextbookArgs<Real> args) {
  const Piece piece = args.points.piece(block_number());
  const Tile<Real> tile(args.points, piece);
  tile.clear();
  for (int j = piece.begin + thread_number(); j < piece.end; j += block_size()) {
    const Complex<Real> strength = args.template input<Real>()[args.points.index(j)];
    args.for_each_cell(j, [&](int a, int b, int c, Real weight) {
      add_atomically(&tile.at(a, b, c), strength * weight);
    });
  }
  tile.add_to(args.template output<Real>());
}

template <class Real>
__global__ void interpolate_piece(const FFTARENA_GRID_CONSTANT TextbookArgs<Real> args) {
  const Piece piece = args.points.piece(block_number());
  const Tile<Real> tile(args.points, piece);
  tile.load(args.template input<Real>());
  for (int j = piece.begin + thread_number(); j < piece.end; j += block_size()) {
    Complex<Real> sum{};
    args.for_each_cell(j,
                       [&](int a, int b, int c, Real weight) { sum += tile.at(a, b, c) * weight; });
    args.template output<Real>()[args.points.index(j)] = sum;
  }
}

}  // namespace

Scheme subprob_scheme(const SchemeRequest& request) {
  Scheme scheme = scheme_with_tiles(request, 0);
  const bool spreads = request.gridding.direction == Direction::spread;
  set_kernel(scheme, request, [&]<class Real>(Real) {
    return spreads ? spread_piece<Real> : interpolate_piece<Real>;
  });
  return scheme;
}

}  // namespace fftarena::kernels::nufft
