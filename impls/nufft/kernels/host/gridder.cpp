// A thread takes a piece of a bin, and works on a private tile that stays in its cache. The speed
// is bound by the tile's loads and stores (see footprints.hpp), or in one dimension by cache misses
// on the values.
//
// In a crowded bin (see sums.hpp), the tile takes a few points at a time, and is then moved to a
// second tile of compensated sums.

#include <omp.h>

#include <mutex>
#include <span>

#include "impls/nufft/kernels/host/backend.hpp"
#include "impls/nufft/kernels/host/footprints.hpp"
#include "impls/nufft/kernels/sums.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// OpenMP's lock spins before it sleeps, and these are held for microseconds.
class alignas(64) Lock : public Interface {
 public:
  Lock() { omp_init_lock(&lock_); }
  ~Lock() override { omp_destroy_lock(&lock_); }

  void lock() { omp_set_lock(&lock_); }
  void unlock() { omp_unset_lock(&lock_); }

 private:
  omp_lock_t lock_{};
};

/// Along one axis, the cells of a tile that lie in one bin.
struct Overlap {
  int in_tile = 0;
  int in_grid = 0;
  int count = 0;
};

using Box = std::array<Overlap, max_axes>;

/// Adds terms to their sums, and leaves zeros in their place.
template <class Real>
FFTARENA_FOR_EACH_PROCESSOR void move_to_sums(Real* terms, Real* sums, Real* excesses, Size count) {
#pragma omp simd
  for (Size i = 0; i < count; ++i) {
    add_compensated(sums[i], excesses[i], terms[i]);
    terms[i] = 0;
  }
}

Bins checked_bins(const Gridding& gridding, const Tuning& tuning) {
  const Bins bins = cubic_bins(gridding, tuning, {1024, 48, 16});
  if (bin_count(bins) > max_points ||
      TileShape(gridding, bins, vector_bytes_for(tuning)).bytes > gibibyte) {
    throw Unsupported("the bins would be too many, or their tiles over 1 GiB; choose another size");
  }
  return bins;
}

template <class Real>
class HostGridder final : public Gridder {
 public:
  HostGridder(Context& context, const Gridding& gridding, const Bins& bins, int max_piece_points,
              int vector_bytes)
      : context_(context),
        gridding_(gridding),
        bins_(bins),
        threads_(context.threads()),
        max_stage_points_(std::min(max_piece_points, max_sum_terms(gridding))),
        footprints_(gridding, bins, vector_bytes),
        sorted_(context, bins_, gridding.points, max_piece_points,
                gridding.direction == Direction::spread ? max_sum_terms(gridding) : INT32_MAX),
        tile_(gridding, bins, vector_bytes) {}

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
    const Size members = gridding_.members;
    const Size cells = cell_count(gridding_.lengths);
    const Size input_count = spreads ? gridding_.points : cells;
    const Size output_count = spreads ? cells : gridding_.points;
    // Threads that take whole members never meet, and those that take many neighbouring pieces at a
    // turn seldom do.
    const std::span pieces(sorted_.pieces());
    const Size count = std::ssize(pieces);
    const Size turn =
        (members % threads_ == 0 ? count : count * members / (Size{32} * threads_)) + 1;
#pragma omp parallel num_threads(threads_) if (members * (cells + gridding_.points) > 8192)
    {
      Value* tile = tiles_.data<Value>() + tile_cells_ * omp_get_thread_num();
      std::fill_n(tile, tile_cells_, Value{});
      if (spreads) {
        constexpr Size stretch = 4096;
#pragma omp for
        for (Size first = 0; first < members * cells; first += stretch) {
          std::fill_n(output + first, std::min(stretch, members * cells - first), Value{});
        }
        // Crowded pieces take the longest, so they go first.
#pragma omp for collapse(2) schedule(dynamic) nowait
        for (const Piece& piece : sorted_.crowded_pieces()) {
          for (Size member = 0; member < members; ++member) {
            spread_crowded_piece(piece, input + member * input_count, tile, output, member);
          }
        }
      }
#pragma omp for collapse(2) schedule(dynamic)
      for (Size first = 0; first < count; first += turn) {
        for (Size member = 0; member < members; ++member) {
          for (const Piece& piece : pieces.subspan(first, std::min(turn, count - first))) {
            if (spreads) {
              footprints_.spread(points_of(piece), input + member * input_count, tile);
              move_to_grid(piece, tile, output, member);
            } else {
              copy_to_tile(piece, input + member * input_count, tile);
              footprints_.interpolate(points_of(piece), tile, output + member * output_count);
            }
          }
        }
      }
    }
  }

 private:
  using Value = Complex<Real>;

  [[nodiscard]] typename Footprints<Real>::Points points_of(const Piece& piece) const {
    return {sorted_.points() + piece.begin, sorted_.points() + piece.end};
  }

  /// The overlap that follows another. Its count is 0 at the tile's end.
  [[nodiscard]] Overlap next_overlap(const Piece& piece, int axis, Overlap last = {}) const {
    const BinAxis& bins = bins_[axis];
    const int done = last.in_tile + last.count;
    const int cell = bins.wrapped(piece.corner[axis] + done);
    return {
        done, cell,
        std::min({tile_.lengths[axis] - done, bins.side - cell % bins.side, bins.length - cell})};
  }

  /// Calls `visit(box)` for each bin that a piece's tile reaches into.
  template <class Visit>
  void for_each_box(const Piece& piece, const Visit& visit) const {
    for (Overlap a = next_overlap(piece, 0); a.count > 0; a = next_overlap(piece, 0, a)) {
      for (Overlap b = next_overlap(piece, 1); b.count > 0; b = next_overlap(piece, 1, b)) {
        for (Overlap c = next_overlap(piece, 2); c.count > 0; c = next_overlap(piece, 2, c)) {
          visit(Box{a, b, c});
        }
      }
    }
  }

  /// Where one of a box's rows starts in the tile, and in the grid, in reals.
  [[nodiscard]] FFTARENA_INLINE std::pair<Size, Size> row_of(const Box& box, int a, int b) const {
    const Size line = Size{box[0].in_grid + a} * bins_[1].length + box[1].in_grid + b;
    return {2 * ((box[0].in_tile + a) * tile_.plane_stride +
                 (box[1].in_tile + b) * tile_.row_stride + box[2].in_tile),
            2 * (line * bins_[2].length + box[2].in_grid)};
  }

  FFTARENA_FOR_EACH_PROCESSOR void move_box(const Box box, Real* tile, Real* grid) const {
    for (int a = 0; a < box[0].count; ++a) {
      for (int b = 0; b < box[1].count; ++b) {
        const auto row = row_of(box, a, b);
#pragma omp simd
        for (int i = 0; i < 2 * box[2].count; ++i) {
          grid[row.second + i] += std::exchange(tile[row.first + i], 0);
        }
      }
    }
  }

  /// Adds the tile to a member's grid, and leaves zeros in the tile.
  void move_to_grid(const Piece& piece, Value* tile, Value* grids, Size member) {
    Value* grid = grids + member * cell_count(gridding_.lengths);
    for_each_box(piece, [&](const Box& box) {
      Size bin = member;
      for (int axis = 0; axis < max_axes; ++axis) {
        bin = bin * bins_[axis].count + box.at(axis).in_grid / bins_[axis].side;
      }
      const std::scoped_lock lock(locks_[bin % lock_count]);
      move_box(box, reinterpret_cast<Real*>(tile), reinterpret_cast<Real*>(grid));
    });
  }

  void copy_to_tile(const Piece& piece, const Value* grid, Value* tile) const {
    const BinAxis& columns = bins_[2];
    for (int a = 0; a < tile_.lengths[0]; ++a) {
      const Size plane = Size{bins_[0].wrapped(piece.corner[0] + a)} * bins_[1].length;
      for (int b = 0; b < tile_.lengths[1]; ++b) {
        const Value* from = grid + (plane + bins_[1].wrapped(piece.corner[1] + b)) * columns.length;
        Value* to = tile + a * tile_.plane_stride + b * tile_.row_stride;
        for (int done = 0; done < tile_.lengths[2];) {
          const int column = columns.wrapped(piece.corner[2] + done);
          const int count = std::min(tile_.lengths[2] - done, columns.length - column);
          std::copy_n(from + column, count, to + done);
          done += count;
        }
      }
    }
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
    const Size plane = 2 * std::array{tile_.plane_stride, tile_.row_stride, Size{1}}.at(axis);
    return {plane * bins_[axis].cell(low), plane * (bins_[axis].cell(high) + tile_.widths[axis])};
  }

  /// The tile is zeros before and after.
  void spread_crowded_piece(const Piece& piece, const Value* strengths, Value* tile, Value* grids,
                            Size member) {
    Value* sums = crowded_tiles_.data<Value>() + 2 * tile_cells_ * omp_get_thread_num();
    Value* excesses = sums + tile_cells_;
    std::fill_n(sums, 2 * tile_cells_, Value{});
    const auto reals = [](Value* values) { return reinterpret_cast<Real*>(values); };
    const auto stages = static_cast<int>(divide_up(piece.end - piece.begin, max_stage_points_));
    for (int number = 0; number < stages; ++number) {
      const Piece stage = cut_piece(piece.corner, piece.begin, piece.end, number, stages);
      footprints_.spread(points_of(stage), strengths, tile);
      const auto [first, end] = touched_reals(stage);
      move_to_sums(reals(tile) + first, reals(sums) + first, reals(excesses) + first, end - first);
    }
    move_to_grid(piece, sums, grids, member);
  }

  static constexpr int lock_count = 509;

  Context& context_;
  Gridding gridding_;
  Bins bins_;
  int threads_;
  /// The points of a crowded piece that a tile takes at a time.
  int max_stage_points_;
  Footprints<Real> footprints_;
  HostSortedPoints<Real> sorted_;
  TileShape tile_;
  /// Each thread has one tile in the workspace, and two more if some bin is crowded.
  Size tile_cells_ = tile_.bytes / Size{sizeof(Value)};
  Buffer tiles_ = Buffer::scratch(context_, tile_.bytes* threads_);
  Buffer crowded_tiles_;
  std::vector<Lock> locks_{lock_count};
};

}  // namespace

Size HostBackend::max_members(const Gridding& one) const {
  // On a larger grid, the threads have enough to share between two barriers.
  return tuned(static_cast<int>(tuning.members),
               one.grid_bytes() <= 8 * mebibyte ? context.threads() : 1);
}

Size HostBackend::gridder_bytes(const Gridding& gridding) const {
  const Bins bins = checked_bins(gridding, tuning);
  const Size tiles = Size{context.threads()} * (gridding.direction == Direction::spread ? 3 : 1);
  // The sort holds at most 4 bytes of counters for each point and each bin.
  return gridding.points * (4 * gridding.real_bytes() + 8) + bin_count(bins) * 4 +
         tiles * TileShape(gridding, bins, vector_bytes_for(tuning)).bytes;
}

std::unique_ptr<Gridder> HostBackend::make_gridder(const Gridding& gridding) {
  // Short pieces have less rounding error, and leave few bins that must be searched for a crowded
  // cell.
  const Size longest = gridding.direction == Direction::spread
                           ? std::clamp(max_sum_terms(gridding), 1024, 65536)
                           : 65536;
  const Size share = std::clamp<Size>(
      gridding.members * gridding.points / (Size{8} * context.threads()), 1024, longest);
  return with_real_type(precision, [&]<class Real>(Real) -> std::unique_ptr<Gridder> {
    return std::make_unique<HostGridder<Real>>(context, gridding, checked_bins(gridding, tuning),
                                               tuned(tuning.subproblem, share),
                                               vector_bytes_for(tuning));
  });
}

}  // namespace fftarena::kernels::nufft
