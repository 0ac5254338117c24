// A thread takes a piece of a bin, and works on a private tile that stays in its cache. A row of
// a footprint is a few vector operations, so the speed is bound by the tile's loads and stores, or
// in one dimension by cache misses on the values.
//
// In a crowded bin (see sums.hpp), the tile takes a few points at a time, and is then moved to a
// second tile of compensated sums.

#include <omp.h>

#include <mutex>

#include "impls/nufft/kernels/host/backend.hpp"
#include "impls/nufft/kernels/host/sorted_points.hpp"
#include "impls/nufft/kernels/polynomials.hpp"
#include "impls/nufft/kernels/sums.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// One lock covers a stretch of this many cells of the grid.
constexpr Size stretch = 1024;
/// In points.
constexpr int prefetch_distance = 16;

/// Adds terms to their sums, and leaves zeros in their place.
template <class Real>
FFTARENA_FOR_EACH_PROCESSOR void move_to_sums(Real* terms, Real* sums, Real* excesses, Size count) {
#pragma omp simd
  for (Size i = 0; i < count; ++i) {
    add_compensated(sums[i], excesses[i], terms[i]);
    terms[i] = 0;
  }
}

/// Rounded up, so that threads share no cache line.
Size tile_bytes(const Gridding& gridding, const Bins& bins) {
  Size bytes = gridding.complex_bytes();
  for (const BinAxis& axis : bins.items) {
    bytes *= axis.length > 1 ? axis.side + compiled_width(gridding.kernel.width) - 1 : 1;
  }
  return round_up(bytes, 256);
}

Bins checked_bins(const Gridding& gridding, const Tuning& tuning) {
  const Bins bins = cubic_bins(gridding, tuning, {1024, 48, 20});
  if (bin_count(bins) > max_points || tile_bytes(gridding, bins) > gibibyte) {
    throw Unsupported("the bins would be too many, or their tiles over 1 GiB; choose another size");
  }
  return bins;
}

template <class Real, int Width>
class HostGridder final : public Gridder {
 public:
  HostGridder(Context& context, const Gridding& gridding, const Bins& bins, int max_piece_points)
      : context_(context),
        gridding_(gridding),
        bins_(bins),
        threads_(context.threads()),
        max_stage_points_(std::min(max_piece_points, max_sum_terms(gridding))),
        polynomials_(gridding.kernel),
        sorted_(context, bins_, gridding.points, max_piece_points,
                gridding.direction == Direction::spread ? max_sum_terms(gridding) : INT32_MAX) {
    for (int axis = 0; axis < max_axes; ++axis) {
      const bool missing = axis < max_axes - std::ssize(gridding.lengths);
      widths_[axis] = missing ? 1 : (axis == 2 ? Width : gridding.kernel.width);
      tile_[axis] = bins_[axis].side + widths_[axis] - 1;
    }
  }

  bool set_points(const PointSet& points, const Folds& folds) override {
    const bool is_finite = sorted_.sort({gridding_, points, folds});
    if (!sorted_.crowded_pieces().empty() && crowded_tiles_.bytes() == 0) {
      crowded_tiles_ = Buffer(context_, 2 * tiles_.bytes());
    }
    return is_finite;
  }

  void apply(const void* from, void* to) override {
    const auto* input = static_cast<const Value*>(from);
    auto* output = static_cast<Value*>(to);
    const bool spreads = gridding_.direction == Direction::spread;
    const Size cells = cell_count(gridding_.lengths);
#pragma omp parallel num_threads(threads_) if (cells + gridding_.points > 8192)
    {
      Value* tile = tiles_.data<Value>() + tile_cells_ * omp_get_thread_num();
      if (spreads) {
        std::fill_n(tile, tile_cells_, Value{});
#pragma omp for
        for (Size first = 0; first < cells; first += stretch) {
          std::fill_n(output + first, std::min(stretch, cells - first), Value{});
        }
        // Crowded pieces take the longest, so they go first.
#pragma omp for schedule(dynamic) nowait
        for (const Piece& piece : sorted_.crowded_pieces()) {
          spread_crowded_piece(piece, input, tile, output);
        }
      }
#pragma omp for schedule(dynamic)
      for (const Piece& piece : sorted_.pieces()) {
        if (spreads) {
          add_to_tile(piece, input, tile);
          move_to_grid(piece, tile, output);
        } else {
          interpolate_piece(piece, input, tile, output);
        }
      }
    }
  }

 private:
  using Value = Complex<Real>;
  using Point = typename HostSortedPoints<Real>::Point;
  using Weights = Array<Real, Width>;
  /// Interleaved real and imaginary parts.
  using Row = Array<Real, 2 * Width>;

  struct Stencil {
    Array<Weights, max_axes> weights;
    /// In reals, from the tile's start.
    int start;
  };

  [[nodiscard]] FFTARENA_INLINE Stencil stencil(const Point& point) const {
    Stencil result;
    int cell = 0;
    for (int axis = 0; axis < max_axes; ++axis) {
      if (widths_[axis] == 1) {
        result.weights[axis][0] = 1;
        continue;
      }
      const Position<Real> position = point.position[axis];
      result.weights[axis] = polynomials_.weights(bins_[axis].template offset<Real>(position));
      cell = cell * tile_[axis] + bins_[axis].cell(position);
    }
    result.start = 2 * cell;
    return result;
  }

  /// Calls `visit(in_tile, in_grid, count)` for runs that cover a tile, each within one stretch.
  template <class Visit>
  FFTARENA_INLINE void for_each_run(const Piece& piece, const Visit& visit) const {
    for (int a = 0, place = 0; a < tile_[0]; ++a) {
      const Size plane = Size{bins_[0].wrapped(piece.corner[0] + a)} * bins_[1].length;
      for (int b = 0; b < tile_[1]; ++b, place += tile_[2]) {
        const Size row = (plane + bins_[1].wrapped(piece.corner[1] + b)) * bins_[2].length;
        for (int done = 0; done < tile_[2];) {
          const int column = bins_[2].wrapped(piece.corner[2] + done);
          const int count = std::min({tile_[2] - done, bins_[2].length - column,
                                      static_cast<int>(stretch - (row + column) % stretch)});
          visit(place + done, row + column, count);
          done += count;
        }
      }
    }
  }

  FFTARENA_FOR_EACH_PROCESSOR void add_to_tile(const Piece& piece, const Value* strengths,
                                               Value* tile) const {
    const Point* points = sorted_.points();
    for (int j = piece.begin; j < piece.end; ++j) {
      __builtin_prefetch(strengths + points[std::min(j + prefetch_distance, piece.end - 1)].index);
      const Stencil at = stencil(points[j]);
      const Value strength = strengths[points[j].index];
      Row row;
      for (int i = 0; i < Width; ++i) {
        row[2 * i] = strength.re * at.weights[2][i];
        row[2 * i + 1] = strength.im * at.weights[2][i];
      }
      for (int a = 0; a < widths_[0]; ++a) {
        for (int b = 0; b < widths_[1]; ++b) {
          const Real weight = at.weights[0][a] * at.weights[1][b];
          Real* to = reinterpret_cast<Real*>(tile + (a * tile_[1] + b) * tile_[2]) + at.start;
#pragma omp simd
          for (int i = 0; i < 2 * Width; ++i) {
            to[i] += weight * row[i];
          }
        }
      }
    }
  }

  /// Adds the tile to the grid, and leaves zeros in the tile.
  FFTARENA_FOR_EACH_PROCESSOR void move_to_grid(const Piece& piece, Value* tile, Value* grid) {
    for_each_run(piece, [&](int in_tile, Size in_grid, int count) {
      const std::scoped_lock lock(locks_[in_grid / stretch % std::ssize(locks_)]);
      for (int i = 0; i < count; ++i) {
        grid[in_grid + i] += std::exchange(tile[in_tile + i], Value{});
      }
    });
  }

  /// The range of a tile's reals that a piece can touch, in whole planes along the slowest axis.
  [[nodiscard]] std::pair<Size, Size> touched_reals(const Piece& piece) const {
    const int axis = max_axes - static_cast<int>(gridding_.lengths.size());
    Position<Real> low = sorted_.points()[piece.begin].position[axis];
    Position<Real> high = low;
    for (int j = piece.begin; j < piece.end; ++j) {
      low = std::min(low, sorted_.points()[j].position[axis]);
      high = std::max(high, sorted_.points()[j].position[axis]);
    }
    const Size plane = Size{2} * tile_[0] * tile_[1] * tile_[2] / tile_[axis];
    return {plane * bins_[axis].cell(low), plane * (bins_[axis].cell(high) + widths_[axis])};
  }

  /// The tile is zeros before and after.
  void spread_crowded_piece(const Piece& piece, const Value* strengths, Value* tile, Value* grid) {
    Value* sums = crowded_tiles_.data<Value>() + 2 * tile_cells_ * omp_get_thread_num();
    Value* excesses = sums + tile_cells_;
    std::fill_n(sums, 2 * tile_cells_, Value{});
    const auto reals = [](Value* values) { return reinterpret_cast<Real*>(values); };
    const auto stages = static_cast<int>(divide_up(piece.end - piece.begin, max_stage_points_));
    for (int number = 0; number < stages; ++number) {
      const Piece stage = cut_piece(piece.corner, piece.begin, piece.end, number, stages);
      add_to_tile(stage, strengths, tile);
      const auto [first, end] = touched_reals(stage);
      move_to_sums(reals(tile) + first, reals(sums) + first, reals(excesses) + first, end - first);
    }
    move_to_grid(piece, sums, grid);
  }

  FFTARENA_FOR_EACH_PROCESSOR void interpolate_piece(const Piece& piece, const Value* grid,
                                                     Value* tile, Value* values) const {
    for_each_run(piece, [&](int in_tile, Size in_grid, int count) {
      std::copy_n(grid + in_grid, count, tile + in_tile);
    });
    const Point* points = sorted_.points();
    for (int j = piece.begin; j < piece.end; ++j) {
      __builtin_prefetch(values + points[std::min(j + prefetch_distance, piece.end - 1)].index, 1);
      const Stencil at = stencil(points[j]);
      Row row{};
      for (int a = 0; a < widths_[0]; ++a) {
        for (int b = 0; b < widths_[1]; ++b) {
          const Real weight = at.weights[0][a] * at.weights[1][b];
          const Real* from =
              reinterpret_cast<const Real*>(tile + (a * tile_[1] + b) * tile_[2]) + at.start;
#pragma omp simd
          for (int i = 0; i < 2 * Width; ++i) {
            row[i] += weight * from[i];
          }
        }
      }
      Value sum{};
      for (int i = 0; i < Width; ++i) {
        sum += Value{row[2 * i], row[2 * i + 1]} * at.weights[2][i];
      }
      values[points[j].index] = sum;
    }
  }

  Context& context_;
  Gridding gridding_;
  Bins bins_;
  int threads_;
  /// The points of a crowded piece that a tile takes at a time.
  int max_stage_points_;
  Polynomials<Real, Width> polynomials_;
  HostSortedPoints<Real> sorted_;
  /// The cells of a footprint, and of a tile.
  Cell widths_{};
  Cell tile_{};
  /// Each thread has one tile in the workspace, and two more if some bin is crowded.
  Size tile_cells_ = tile_bytes(gridding_, bins_) / Size{sizeof(Value)};
  Buffer tiles_ = Buffer::scratch(context_, tile_bytes(gridding_, bins_) * threads_);
  Buffer crowded_tiles_;
  std::vector<std::mutex> locks_{1021};
};

}  // namespace

Size HostBackend::gridder_bytes(const Gridding& gridding) const {
  const Bins bins = checked_bins(gridding, tuning);
  const Size tiles = Size{context.threads()} * (gridding.direction == Direction::spread ? 3 : 1);
  // The sort holds at most 4 bytes of counters for each point and each bin.
  return gridding.points * (4 * gridding.real_bytes() + 8) + bin_count(bins) * 4 +
         tiles * tile_bytes(gridding, bins);
}

std::unique_ptr<Gridder> HostBackend::make_gridder(const Gridding& gridding) {
  // Short pieces in f32 have less rounding error. At tolerances of 1e-5 and above, they also leave
  // few bins that must be searched for a crowded cell.
  const bool is_lossy = gridding.direction == Direction::spread && precision == Precision::f32;
  const Size share = std::clamp<Size>(gridding.points / (Size{8} * context.threads()), 1024,
                                      is_lossy ? 1024 : 65536);
  return with_real_and_width(gridding, [&]<class Real, int Width>() -> std::unique_ptr<Gridder> {
    return std::make_unique<HostGridder<Real, Width>>(
        context, gridding, checked_bins(gridding, tuning), tuned(tuning.subproblem, share));
  });
}

}  // namespace fftarena::kernels::nufft
