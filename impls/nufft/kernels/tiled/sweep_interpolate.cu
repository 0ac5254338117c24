// Interpolation in three dimensions by a sweep; see sweep.hpp. Each thread sums a point over its
// own rows and planes, and leaves that in shared memory. After the batch, one thread for each point
// adds up those sums, times the columns' weights. It is bound by 32 x rows x (w + 1) multiply-adds
// for each point.

#include "impls/nufft/kernels/tiled/mma.hpp"

namespace fftarena::kernels::nufft {
namespace {

template <class Real, int Width, bool UsesMma>
class Interpolator {
 public:
  using Shape = TileShape<Real, Width, 3, UsesMma>;
  static constexpr int rows = Shape::held;

  /// In bytes, for each point of a batch.
  static constexpr int along_bytes = sizeof(Along<Real, Width>);
  FFTARENA_HOST_DEVICE static int sum_bytes(int warps) {
    return (warps * warp_columns + 1) * static_cast<int>(sizeof(Complex<Real>));
  }

  static Size shared_bytes(int warps) {
    return Size{batch_size(warps)} * (along_bytes + Shape::row_bytes(warps) + sum_bytes(warps));
  }

  __device__ explicit Interpolator(const TiledArgs<Real, Width>& args)
      : args_(args),
        piece_(args.points.pieces[block_number() / args.members]),
        member_(block_number() % args.members),
        cursor_(args.points, piece_),
        warps_(Shape::warps()),
        batch_(batch_size(warps_)) {}

  __device__ FFTARENA_INLINE void run() {
    for (int first = piece_.begin; first < piece_.end; first += batch_) {
      const int count = piece_.end - first < batch_ ? piece_.end - first : batch_;
      const int j = first + thread_number();
      Position<Real> column = 0;
      int index = 0;
      if (thread_number() < count) {
        column = args_.points.template position<Real>(2, j);
        index = args_.points.indices[j];
        prepare(j);
      }
      __syncthreads();
      for (int point = 0; point < count;) {
        if constexpr (UsesMma) {
          point += sum_group(point, count);
        } else {
          sum_over_window(point++);
        }
      }
      __syncthreads();
      if (thread_number() < count) {
        args_.template output<Real>(member_)[index] =
            finish(args_.points.template unpack<Real>(2, column));
      }
    }
  }

 private:
  [[nodiscard]] __device__ Along<Real, Width>* along(int point) const {
    return shared_at<Along<Real, Width>>(point * along_bytes);
  }
  [[nodiscard]] __device__ Real* row_weights(int point) const {
    return shared_at<Real>(batch_ * along_bytes + point * Shape::row_bytes(warps_));
  }
  [[nodiscard]] __device__ Real* sums(int point) const {
    return shared_at<Real>(batch_ * (along_bytes + Shape::row_bytes(warps_)) +
                           point * sum_bytes(warps_));
  }

  __device__ FFTARENA_INLINE void prepare(int j) const {
    const Points& points = args_.points;
    const Place<Real> swept = points.unpack<Real>(0, points.position<Real>(0, j));
    const Place<Real> row = points.unpack<Real>(1, points.position<Real>(1, j));
    *along(thread_number()) = {args_.polynomials.lean_weights(swept.offset), swept.cell};
    write_padded(row_weights(thread_number()), Shape::rows(warps_), row.cell,
                 args_.polynomials.lean_weights(row.offset));
  }

  __device__ FFTARENA_INLINE void sum_over_window(int point) {
    if (const int plane = along(point)->plane; plane != plane_) {
      advance_to(plane);
    }
    const Along<Real, Width> swept = *along(point);
    const auto factors = reinterpret_cast<const Vector<Real, rows>*>(
        row_weights(point))[thread_number() / warp_size];
    Real sum = 0;
    FFTARENA_UNROLL
    for (int r = 0; r < rows; ++r) {
      Real row = window_[r][0] * swept.weights[0];
      FFTARENA_UNROLL
      for (int i = 1; i < Width; ++i) {
        row += window_[r][i] * swept.weights[i];
      }
      sum += row * factors[r];
    }
    sums(point)[thread_number()] = sum;
  }

  /// The same for up to 8 points that start on one plane, and returns how many. Each plane of the
  /// window is one operand, and the points' rows are the other.
  __device__ FFTARENA_INLINE int sum_group(int first, int end) {
    const int size = group_size<8>(along(first), end - first);
    if (const int plane = along(first)->plane; plane != plane_) {
      advance_to(plane);
    }
    const Lane lane;
    const int point = first + (lane.eighth < size ? lane.eighth : 0);
    const Real* factors = row_weights(point) + lane.first_row + lane.quarter;
    Array<Real, 4> sum{};
    FFTARENA_UNROLL
    for (int half = 0; half < 2; ++half) {
      const int row = 4 * half;
      const Real factor = factors[row];
      FFTARENA_UNROLL
      for (int i = 0; i < Width; ++i) {
        mma({{&sum[0], &sum[1], &sum[2], &sum[3]}},
            {{window_[2 * half][i], window_[2 * half + 1][i]}}, factor * along(point)->weights[i]);
      }
    }
    FFTARENA_UNROLL
    for (int i = 0; i < 4; ++i) {
      if (const int own = 2 * lane.quarter + i % 2; own < size) {
        sums(first +
             own)[lane.first_row / 8 * warp_size + lane.first_real + lane.eighth + i / 2 * 8] =
            sum[i];
      }
    }
    return size;
  }

  [[nodiscard]] __device__ FFTARENA_INLINE Complex<Real> finish(Place<Real> column) const {
    const Array<Real, Width> weights = args_.polynomials.lean_weights(column.offset);
    const auto* own = reinterpret_cast<const Complex<Real>*>(sums(thread_number())) + column.cell;
    Complex<Real> total{};
    FFTARENA_LOOP
    for (int warp = 0; warp < warps_; ++warp) {
      FFTARENA_UNROLL
      for (int i = 0; i < Width; ++i) {
        total += own[warp * warp_columns + i] * weights[i];
      }
    }
    return total;
  }

  __device__ FFTARENA_INLINE void advance_to(int plane) {
    const Real* grid = &args_.template input<Real>(member_)->re;
    const auto load_next = [&] {
      cursor_.for_each_row(plane_ + Width, [&](int r, Size offset) { next_[r] = grid[offset]; });
    };
    if (plane - plane_ >= Width) {
      // All of these loads are in flight together.
      FFTARENA_UNROLL
      for (int i = 0; i < Width; ++i) {
        cursor_.for_each_row(plane + i, [&](int r, Size offset) { window_[r][i] = grid[offset]; });
      }
      plane_ = plane;
      load_next();
    }
    FFTARENA_LOOP
    while (plane_ < plane) {
      slide(window_, next_);
      ++plane_;
      load_next();
    }
  }

  const TiledArgs<Real, Width>& args_;
  Piece piece_;
  int member_;
  std::conditional_t<UsesMma, MmaCursor<Operand::left>, Cursor<3, rows>> cursor_;
  int warps_;
  int batch_;
  /// The planes from `plane_` on. The one after them is loaded early, to hide its latency.
  Array<Array<Real, Width>, rows> window_{};
  Array<Real, rows> next_{};
  int plane_ = -Width;
};

template <class Real, int Width>
__global__ void interpolate_by_sweep(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  Interpolator<Real, Width, false>(args).run();
}

template <class Real, int Width>
__global__ void __launch_bounds__(mma_threads, 3)
    interpolate_by_mma(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  Interpolator<Real, Width, true>(args).run();
}

}  // namespace

void use_sweep_interpolation(Scheme& scheme, const Gridding& gridding, int warps,
                             bool may_use_mma) {
  with_real_and_width(gridding, [&]<class Real, int Width>() {
    TiledKernel<Real, Width> kernel{interpolate_by_sweep<Real, Width>, warps * warp_size,
                                    Interpolator<Real, Width, false>::shared_bytes(warps)};
    if constexpr (suits_mma<Real, Width>) {
      if (may_use_mma && has_fast_mma(interpolate_by_mma<Real, Width>)) {
        kernel = {interpolate_by_mma<Real, Width>, mma_threads,
                  Interpolator<Real, Width, true>::shared_bytes(warps)};
      }
    }
    set_kernel(scheme, gridding, kernel);
  });
}

}  // namespace fftarena::kernels::nufft
