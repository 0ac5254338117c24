// A thread for each point, straight on the grid. Spreading is bound by the rate of atomics: two for
// each cell of each footprint.

#include "impls/nufft/variants/baselines/textbook.hpp"

namespace fftarena::kernels::nufft {
namespace {

template <class Real>
__global__ void spread_points(const FFTARENA_GRID_CONSTANT TextbookArgs<Real> args) {
  const Points& points = args.points;
  const Piece piece = points.piece(block_number());
  const Cell& corner = piece.corner;
  for (int j = piece.begin + thread_number(); j < piece.end; j += block_size()) {
    const Complex<Real> strength = args.template input<Real>()[points.index(j)];
    args.for_each_cell(j, [&](int a, int b, int c, Real weight) {
      const Size cell = points.grid_offset(corner[0] + a, corner[1] + b, corner[2] + c);
      add_atomically(args.template output<Real>() + cell, strength * weight);
    });
  }
}

template <class Real>
__global__ void interpolate_points(const FFTARENA_GRID_CONSTANT TextbookArgs<Real> args) {
  const Points& points = args.points;
  const Piece piece = points.piece(block_number());
  const Cell& corner = piece.corner;
  for (int j = piece.begin + thread_number(); j < piece.end; j += block_size()) {
    Complex<Real> sum{};
    args.for_each_cell(j, [&](int a, int b, int c, Real weight) {
      const Size cell = points.grid_offset(corner[0] + a, corner[1] + b, corner[2] + c);
      sum += args.template input<Real>()[cell] * weight;
    });
    args.template output<Real>()[points.index(j)] = sum;
  }
}

}  // namespace

Scheme nupts_driven_scheme(const SchemeRequest& request) {
  Scheme scheme{textbook_sorting(request), 0, {}};
  scheme.sorting.sorts = request.tuning.sort != FFTARENA_NUFFT_OFF;
  const bool spreads = request.gridding.direction == Direction::spread;
  set_kernel(
      scheme, request,
      [&]<class Real>(Real) { return spreads ? spread_points<Real> : interpolate_points<Real>; },
      128);
  return scheme;
}

}  // namespace fftarena::kernels::nufft
