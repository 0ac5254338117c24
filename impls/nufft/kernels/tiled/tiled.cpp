// Chooses the CUDA kernel and the bins for each gridding.

#include "impls/nufft/kernels/polynomials.hpp"
#include "impls/nufft/kernels/sums.hpp"
#include "impls/nufft/kernels/tiled/backend.hpp"
#include "impls/nufft/kernels/tiled/schemes.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// Pieces are just small enough to fill a large device several times over. In spreading, all of a
/// piece's points may add to one register, so a piece is also limited to the length of a plain sum.
int max_piece_points(const Gridding& gridding, const Tuning& tuning, Size least) {
  Size share = std::clamp<Size>(gridding.points * gridding.members / 8192, least, 1024);
  if (gridding.direction == Direction::spread) {
    share = std::min<Size>(share, max_sum_terms(gridding));
  }
  return tuned(tuning.subproblem, share);
}

/// Each point costs arithmetic on all rows, while each cell of the grid is visited by
/// rows / (rows - w + 1) tiles. In spreading a visit is an atomic, so sparse points get more rows.
Size default_rows(const Gridding& gridding, int width) {
  const bool is_dense = 16 * gridding.points >= cell_count(gridding.lengths);
  if (width <= 6 && (is_dense || gridding.direction == Direction::interpolate)) {
    return 8;
  }
  return width <= 10 ? 16 : width + 8;
}

/// Sorted points write their results at random, and a write that misses L2 costs a whole sector.
/// So a group's results should fit that cache. But with more groups each is sparser, and its
/// points share fewer cells in L1. That costs more in f64.
int group_count(const Gridding& gridding, const Tuning& tuning) {
  const Size cells = cell_count(gridding.lengths);
  const Size min_points = gridding.precision == Precision::f32 ? divide_up(cells, 4) : 2 * cells;
  const Size wanted = std::min(divide_up(gridding.points * gridding.complex_bytes(), 8 * mebibyte),
                               gridding.points / min_points);
  return tuned(tuning.groups, std::clamp<Size>(wanted, 1, max_groups));
}

Scheme sweep_scheme(const Gridding& gridding, const Tuning& tuning) {
  const int rank = static_cast<int>(gridding.lengths.size());
  const int width = compiled_width(gridding.kernel.width, gridding.real_bytes());
  const Size columns = warp_columns - width + 1;
  // A longer sweep has fewer ends to flush, and a shorter one keeps its neighbours' cells in L2.
  const Size planes = tuned(tuning.bin, 64);

  Scheme scheme{{.max_piece_points = max_piece_points(gridding, tuning, 32)}, 0, {}};
  Sorting& sorting = scheme.sorting;
  int warps = 1;
  if (rank == 1) {
    sorting.bins =
        make_bins(gridding.lengths, {std::min(planes, max_bin_side / columns) * columns});
    sorting.grains[2] = static_cast<int>(columns);
  } else if (rank == 2) {
    sorting.bins = make_bins(gridding.lengths, {planes, columns});
    sorting.grains[1] = 1;
  } else {
    const Size wanted = tuned(tuning.rows, default_rows(gridding, width));
    warps = static_cast<int>(divide_up(std::max<Size>(wanted, width), warp_rows(rank, width)));
    sorting.bins =
        make_bins(gridding.lengths, {planes, warps * warp_rows(rank, width) - width + 1, columns});
    sorting.grains[0] = 1;
  }
  (gridding.direction == Direction::spread ? use_sweep_spreading : use_sweep_interpolation)(
      scheme, gridding, warps, tuning.rows == 0);
  return scheme;
}

Scheme point_scheme(const Gridding& gridding, const Tuning& tuning) {
  // In 1D a footprint is a few sectors in L2. Reading them at random costs less than the scattered
  // write of the result that sorting would bring. Few points take less time than their sort.
  const bool is_worth_sorting =
      gridding.lengths.size() > 1 &&
      (gridding.points * gridding.members > 100'000 || tuning.groups > 0 || tuning.bin > 0);
  Scheme scheme{{.sorts = tuning.sort == 0 ? is_worth_sorting : tuning.sort == FFTARENA_NUFFT_ON,
                 .bins = cubic_bins(gridding, tuning, {1024, 32, 0}),
                 .grains = {{0, 1, 4}},
                 .max_piece_points = max_piece_points(gridding, tuning, 128),
                 .groups = group_count(gridding, tuning)},
                0,
                {}};
  use_point_interpolation(scheme, gridding);
  return scheme;
}

Scheme box_scheme(const Gridding& gridding, const Tuning& tuning) {
  Scheme scheme{{.bins = make_bins(gridding.lengths, {box_planes, box_side, box_side}),
                 .grains = {{1, 1, 4}},
                 .max_piece_points = tuned(tuning.subproblem, 2048)},
                0,
                {}};
  use_tile_interpolation(scheme, gridding);
  return scheme;
}

}  // namespace

Scheme tiled_scheme(const Gridding& gridding, const Tuning& tuning) {
  if (gridding.direction == Direction::interpolate && gridding.lengths.size() < 3) {
    return point_scheme(gridding, tuning);
  }
  if (tuning.sort == FFTARENA_NUFFT_OFF) {
    throw Unsupported("only interpolation in 1D and 2D works with sort=off");
  }
  const bool asks_for_sweep = tuning.rows != 0 || tuning.bin != 0;
  if (gridding.direction == Direction::interpolate && !asks_for_sweep &&
      suits_boxes(gridding.kernel.width, gridding.real_bytes())) {
    return box_scheme(gridding, tuning);
  }
  return sweep_scheme(gridding, tuning);
}

}  // namespace fftarena::kernels::nufft
