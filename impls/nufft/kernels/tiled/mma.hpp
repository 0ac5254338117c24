#pragma once

// A sweep in 3D on the tensor cores for f64, which do twice the multiply-adds of the FP64 pipe, in
// far fewer instructions. The tile has 16 rows. Each of a block's four warps holds 8 of them, and
// 16 of their 32 reals. One MMA takes several points, which must start on the same plane.

#include "impls/nufft/kernels/tiled/sweep.hpp"

namespace fftarena::kernels::nufft {

inline constexpr int mma_threads = 4 * warp_size;

/// Narrower kernels have tiles of 8 rows, and wider ones need more than 16.
template <class Real, int Width>
inline constexpr bool suits_mma = sizeof(Real) == 8 && (Width == 8 || Width == 10);

/// Other devices lack the instruction, or are slow at it. Code from older PTX lacks it too.
template <class Kernel>
bool has_fast_mma(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  cuda::check(cudaFuncGetAttributes(&attributes, kernel), "reading a kernel's attributes");
  return attributes.ptxVersion == 90 || attributes.ptxVersion == 100;
}

/// A thread's place in its warp's fragments, and its warp's in the tile.
struct Lane {
  int eighth = thread_number() % warp_size / 4;
  int quarter = thread_number() % 4;
  int first_real = thread_number() / warp_size % 2 * 16;
  int first_row = thread_number() / (2 * warp_size) * 8;
};

/// A warp adds a 16 x 4 matrix times a 4 x 8 one to a 16 x 8 one. A lane has these elements, with e
/// for its `eighth` and q for its `quarter`:
///
///     left   (e, q), (e + 8, q)
///     right  (q, e)
///     sum    (e, 2q), (e, 2q + 1), (e + 8, 2q), (e + 8, 2q + 1)
__device__ FFTARENA_INLINE void mma([[maybe_unused]] const Array<double*, 4>& sum,
                                    [[maybe_unused]] const Array<double, 2>& left,
                                    [[maybe_unused]] double right) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
      "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(*sum[0]), "+d"(*sum[1]), "+d"(*sum[2]), "+d"(*sum[3])
      : "d"(left[0]), "d"(left[1]), "d"(right));
#elif !defined(__CUDACC__)
  emulation::mma_16x8x4(sum.items, left.items, right);
#endif
}

/// How many of the first `Most` points start on the first one's plane. There are `count` in all.
template <int Most, class Point>
__device__ FFTARENA_INLINE int group_size(const Point* points, int count) {
  int size = 1;
  FFTARENA_UNROLL
  for (int i = 1; i < Most; ++i) {
    size += i < count && points[i].plane == points[0].plane ? 1 : 0;
  }
  return size;
}

/// Which matrix of `mma` a plane is. Its rows there are the grid's reals. As `left`, it is two of
/// them.
enum class Operand : std::uint8_t { sum, left };

/// As `Cursor`, for the four reals of a plane that a thread holds.
template <Operand Plane>
class MmaCursor {
 public:
  __device__ MmaCursor(const Points& points, const Piece& piece)
      : points_(points), corner_(piece.corner[0]) {
    const Lane lane;
    FFTARENA_UNROLL
    for (int i = 0; i < 2; ++i) {
      const int real = lane.first_real + lane.eighth + 8 * i;
      const int row =
          lane.first_row + (Plane == Operand::sum ? 2 * lane.quarter + i : lane.quarter + 4 * i);
      reals_[i] = 2U * points.axis(2).wrapped(piece.corner[2] + real / 2) + real % 2;
      rows_[i] = points.axis(1).wrapped(piece.corner[1] + row);
    }
  }

  template <class Visit>
  __device__ FFTARENA_INLINE void for_each_row(int plane, const Visit& visit) const {
    const Size first = Size{points_.axis(1).length} * points_.axis(0).wrapped(corner_ + plane);
    FFTARENA_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int row = rows_[Plane == Operand::sum ? i % 2 : i / 2];
      visit(i, (first + row) * 2 * points_.axis(2).length +
                   reals_[Plane == Operand::sum ? i / 2 : i % 2]);
    }
  }

 private:
  const Points& points_;
  int corner_;
  Array<unsigned, 2> reals_{};
  Array<int, 2> rows_{};
};

}  // namespace fftarena::kernels::nufft
