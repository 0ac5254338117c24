// A block takes its piece's points one at a time, and its threads share that point's footprint. No
// two threads write the same cell, so the tile needs no atomics. It is bound by shared memory,
// which each cell is read from and written to for each point, and by a barrier after each point.

#include "impls/nufft/variants/baselines/textbook.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// The points whose weights are computed together, a thread for each.
constexpr int batch = 32;

template <class Real>
struct Prepared {
  Complex<Real> strength;
  Stencil<Real> stencil;
};

template <class Real>
__global__ void spread_footprints(const FFTARENA_GRID_CONSTANT TextbookArgs<Real> args) {
  const Points& points = args.points;
  const Piece piece = points.piece(block_number());
  const Tile<Real> tile(points, piece);
  auto* prepared = shared_at<Prepared<Real>>(tile.cell_count() * sizeof(Complex<Real>));
  // A thread keeps its place across the footprint, and steps through the planes.
  const int across = points.width(1) * points.width(2);
  const int planes_at_once = block_size() / across;
  const int first_plane = thread_number() / across;
  const int b = thread_number() % across / points.width(2);
  const int c = thread_number() % points.width(2);
  const int planes = first_plane < planes_at_once ? points.width(0) : 0;

  tile.clear();
  for (int first = piece.begin; first < piece.end; first += batch) {
    const int count = piece.end - first < batch ? piece.end - first : batch;
    if (const int i = thread_number(); i < count) {
      prepared[i].strength = args.template input<Real>()[points.index(first + i)];
      args.fill(prepared[i].stencil, first + i);
    }
    __syncthreads();
    for (int i = 0; i < count; ++i) {
      const Stencil<Real>& stencil = prepared[i].stencil;
      const Complex<Real> value =
          prepared[i].strength * (stencil.weights[1][b] * stencil.weights[2][c]);
      for (int a = first_plane; a < planes; a += planes_at_once) {
        tile.at(stencil.first[0] + a, stencil.first[1] + b, stencil.first[2] + c) +=
            value * stencil.weights[0][a];
      }
      __syncthreads();
    }
  }
  tile.add_to(args.template output<Real>());
}

}  // namespace

Scheme output_driven_scheme(const SchemeRequest& request) {
  const Gridding& gridding = request.gridding;
  const auto each =
      gridding.precision == Precision::f32 ? sizeof(Prepared<float>) : sizeof(Prepared<double>);
  Scheme scheme = scheme_with_tiles(request, batch * static_cast<Size>(each));
  const Size footprint = cell_count(Lengths(gridding.lengths.size(), gridding.kernel.width));
  set_kernel(
      scheme, request, []<class Real>(Real) { return spread_footprints<Real>; },
      static_cast<int>(std::min<Size>(round_up(footprint, batch), usual_block)));
  return scheme;
}

}  // namespace fftarena::kernels::nufft
