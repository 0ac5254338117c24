// Interpolation in three dimensions by a sweep; see sweep.hpp. Each thread sums a point over its
// own rows and planes, and leaves that in shared memory. After the batch, one thread for each point
// adds up those sums, times the columns' weights. It is bound by 32 x rows x (w + 1) multiply-adds
// for each point.

#include "impls/nufft/kernels/tiled/sweep.hpp"

namespace fftarena::kernels::nufft {
namespace {

template <class Real, int Width>
class Interpolator {
 public:
  static constexpr int rows = warp_rows(3, Width);

  /// In bytes, for each point of a batch.
  static constexpr int along_bytes = sizeof(Along<Real, Width>);
  FFTARENA_HOST_DEVICE static int row_bytes(int warps) {
    return warps * rows * static_cast<int>(sizeof(Real)) + vector_bytes;
  }
  FFTARENA_HOST_DEVICE static int sum_bytes(int warps) {
    return (warps * warp_columns + 1) * static_cast<int>(sizeof(Complex<Real>));
  }

  __device__ explicit Interpolator(const TiledArgs<Real, Width>& args)
      : args_(args),
        piece_(args.points.pieces[block_number()]),
        cursor_(args.points, piece_),
        warps_(block_size() / warp_size),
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
      for (int point = 0; point < count; ++point) {
        sum_over_window(point);
      }
      __syncthreads();
      if (thread_number() < count) {
        args_.template output<Real>()[index] =
            finish(args_.points.template unpack<Real>(2, column));
      }
    }
  }

 private:
  [[nodiscard]] __device__ Along<Real, Width>* along(int point) const {
    return shared_at<Along<Real, Width>>(point * along_bytes);
  }
  [[nodiscard]] __device__ Real* row_weights(int point) const {
    return shared_at<Real>(batch_ * along_bytes + point * row_bytes(warps_));
  }
  [[nodiscard]] __device__ Real* sums(int point) const {
    return shared_at<Real>(batch_ * (along_bytes + row_bytes(warps_)) + point * sum_bytes(warps_));
  }

  __device__ FFTARENA_INLINE void prepare(int j) const {
    const Points& points = args_.points;
    const Place<Real> swept = points.unpack<Real>(0, points.position<Real>(0, j));
    const Place<Real> row = points.unpack<Real>(1, points.position<Real>(1, j));
    *along(thread_number()) = {args_.polynomials.lean_weights(swept.offset), swept.cell};
    write_padded(row_weights(thread_number()), warps_ * rows, row.cell,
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
    const auto* grid = static_cast<const Real*>(args_.from);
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
  Cursor<3, rows> cursor_;
  int warps_;
  int batch_;
  /// The planes from `plane_` on. The one after them is loaded early, to hide its latency.
  Array<Array<Real, Width>, rows> window_{};
  Array<Real, rows> next_{};
  int plane_ = -Width;
};

template <class Real, int Width>
__global__ void interpolate_by_sweep(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  Interpolator<Real, Width>(args).run();
}

}  // namespace

void use_sweep_interpolation(Scheme& scheme, const Gridding& gridding, int warps) {
  with_real_and_width(gridding, [&]<class Real, int Width>() {
    using Sweep = Interpolator<Real, Width>;
    scheme.shared_bytes = Size{batch_size(warps)} *
                          (Sweep::along_bytes + Sweep::row_bytes(warps) + Sweep::sum_bytes(warps));
    set_kernel(scheme, interpolate_by_sweep<Real, Width>, gridding, warps * warp_size);
  });
}

}  // namespace fftarena::kernels::nufft
