#pragma once

// What the kernels that spread and interpolate by a sweep share.
//
// A bin is a thin pencil along the slowest axis, and its points are sorted by their first plane on
// that axis. A block holds a window of w planes of the pencil's tile in registers. A warp holds a
// few rows, and its 32 lanes are the real and imaginary parts of 16 columns. As the points advance,
// the oldest plane leaves the window and a new one enters. So every register index is a constant,
// and the tile has no padding along the sweep.
//
// Points are taken in batches. First, one thread for each point writes its weights to shared
// memory, padded with zeros to the tile's size. Then all threads loop over the batch together.

#include <fftarena/runtime/launch.hpp>

#include "impls/nufft/kernels/polynomials.hpp"
#include "impls/nufft/kernels/tiled/schemes.hpp"

namespace fftarena::kernels::nufft {

template <class Real, int Width>
struct TiledArgs : GriddingArgs {
  Polynomials<Real, Width> polynomials;
  /// The points with the grid's axes, then with a replica's. Indexing this array costs a block one
  /// register, while a conditional between two members would cost up to 25.
  Array<Points, 2> views;
};

/// A kernel has a block for each piece and each `members_in_block` members of the batch.
template <class Real, int Width>
struct TiledKernel {
  void (*function)(TiledArgs<Real, Width>);
  int threads;
  Size shared_bytes = 0;
  int members_in_block = 1;
};

/// Has a scheme launch `usual`, or `crowded` if some bins are.
template <class Real, int Width>
void set_kernel(Scheme& scheme, const Gridding& gridding, TiledKernel<Real, Width> usual,
                TiledKernel<Real, Width> crowded = {}) {
  scheme.shared_bytes = std::max(usual.shared_bytes, crowded.shared_bytes);
  scheme.launch = [usual, crowded, polynomials = Polynomials<Real, Width>(gridding.kernel)](
                      const GriddingArgs& args, cudaStream_t stream) {
    Array<Points, 2> points{{args.points, args.points}};
    points[1].sorting.bins = args.replicas.axes;
    const auto& kernel = args.points.crowded_count > 0 ? crowded : usual;
    const Size blocks = args.points.piece_count * divide_up(args.members, kernel.members_in_block);
    launch(kernel.function, {blocks, kernel.threads, kernel.shared_bytes}, stream,
           TiledArgs<Real, Width>{args, polynomials, points});
  };
}

/// The widest access to shared memory. Each point's arrays are padded by one, so that the threads
/// that write them start in different banks.
inline constexpr int vector_bytes = 16;

template <class Real, int Count>
struct alignas(vector_bytes) Vector : Array<Real, Count> {};

/// A point's weights along the sweep, and the plane of the first.
template <class Real, int Depth>
struct alignas(vector_bytes) Along {
  Array<Real, Depth> weights;
  int plane;
};

FFTARENA_HOST_DEVICE inline int batch_size(int warps) {
  return warps == 2 ? 2 * warp_size : warp_size;
}

/// Writes `count` reals: zeros, but for the weights from `first` on.
template <class Real, class Value, int Width>
__device__ FFTARENA_INLINE void write_padded(Real* to, int count, int first,
                                             const Array<Value, Width>& weights) {
  constexpr int each = vector_bytes / sizeof(Real);
  for (int i = 0; i < count; i += each) {
    *reinterpret_cast<Vector<Real, each>*>(to + i) = {};
  }
  FFTARENA_UNROLL
  for (int i = 0; i < Width; ++i) {
    reinterpret_cast<Value*>(to)[first + i] = weights[i];
  }
}

/// Finds the grid offsets of the reals that a thread holds.
template <int Rank, int Rows>
class Cursor {
 public:
  static constexpr int sweep_axis = max_axes - Rank;

  /// In one dimension, the planes are stretches of the line that overlap.
  __device__ Cursor(const Points& points, const Piece& piece)
      : points_(points),
        corner_(piece.corner[sweep_axis]),
        column_(Rank == 1
                    ? thread_number() / 2
                    : points.axis(2).wrapped(piece.corner[2] + thread_number() % warp_size / 2)),
        first_row_(
            Rank == 3 ? points.axis(1).wrapped(piece.corner[1] + thread_number() / warp_size * Rows)
                      : 0) {}

  /// Calls `visit(row, offset)` for the thread's reals in a plane.
  template <class Visit>
  __device__ FFTARENA_INLINE void for_each_row(int plane, const Visit& visit) const {
    const int part = thread_number() % 2;
    const BinAxis& swept = points_.axis(sweep_axis);
    if constexpr (Rank == 1) {
      visit(0,
            Size{2} * swept.wrapped(corner_ + plane * points_.sorting.grains[2] + column_) + part);
    } else {
      const int rows = Rank == 3 ? points_.axis(1).length : 1;
      const Size stride = Size{2} * points_.axis(2).length;
      const Size start = stride * rows * swept.wrapped(corner_ + plane) + Size{2} * column_ + part;
      int row = first_row_;
      FFTARENA_UNROLL
      for (int r = 0; r < Rows; ++r) {
        visit(r, start + stride * row);
        row = row + 1 < rows ? row + 1 : 0;
      }
    }
  }

 private:
  const Points& points_;
  int corner_;
  int column_;
  int first_row_;
};

/// How a sweep's threads hold the tile, and how its batch lies in shared memory.
template <class Real, int Width, int Rank, bool UsesMma>
struct TileShape {
  /// The reals of a plane that a thread holds.
  static constexpr int held = UsesMma ? 4 : warp_rows(Rank, Width);
  /// After each point's arrays. An MMA's operand takes 32 bytes from each of 4 points.
  static constexpr int padding = UsesMma ? 2 * vector_bytes : vector_bytes;

  /// `warps` is that of a block that uses no MMA.
  FFTARENA_HOST_DEVICE static int rows(int warps) { return warps * warp_rows(Rank, Width); }
  FFTARENA_HOST_DEVICE static int row_bytes(int warps) {
    return Rank == 3 ? rows(warps) * static_cast<int>(sizeof(Real)) + padding : 0;
  }
  __device__ static int warps() { return UsesMma ? 2 : Rank == 3 ? block_size() / warp_size : 1; }
};

/// Drops each row's first plane. The last becomes `entering[row]`.
template <class Real, int Rows, int Depth>
__device__ FFTARENA_INLINE void slide(Array<Array<Real, Depth>, Rows>& window,
                                      const Array<Real, Rows>& entering) {
  FFTARENA_UNROLL
  for (int r = 0; r < Rows; ++r) {
    FFTARENA_UNROLL
    for (int i = 0; i < Depth; ++i) {
      window[r][i] = i + 1 < Depth ? window[r][(i + 1) % Depth] : entering[r];
    }
  }
}

}  // namespace fftarena::kernels::nufft
