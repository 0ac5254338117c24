// Spreading by a sweep; see sweep.hpp. A plane that leaves the window is added to the grid with
// atomics, each warp's on consecutive addresses. In a crowded bin, it is added to a replica
// instead; see replicas.cu.
//
// In 3D a point costs 32 x rows x (w + 1) multiply-adds. The kernel is bound by those for dense
// points, and by the atomics for sparse ones. In 1D and 2D, it is bound by shared memory and by
// gathering the strengths.

#include "impls/nufft/kernels/tiled/sweep.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// `HasCrowds` says whether any bin is crowded. If none is, the grid's address and lengths are
/// constants of the launch, which makes a plane's addresses cheaper.
template <class Real, int Width, int Rank, bool HasCrowds>
class Spreader {
 public:
  static constexpr int rows = warp_rows(Rank, Width);
  static constexpr int depth = Rank == 1 ? 1 : Width;

  /// In bytes, for each point of a batch.
  static constexpr int along_bytes = sizeof(Along<Real, depth>);
  static constexpr int column_bytes = warp_size * sizeof(Real) + vector_bytes;
  FFTARENA_HOST_DEVICE static int row_bytes(int warps) {
    return Rank == 3 ? warps * rows * static_cast<int>(sizeof(Real)) + vector_bytes : 0;
  }

  __device__ explicit Spreader(const TiledArgs<Real, Width>& args)
      : args_(args),
        piece_(args.points.pieces[block_number()]),
        target_(is_crowded() ? args.replicas.template reals<Real>(~piece_.corner[first_axis])
                             : static_cast<Real*>(args.to)),
        cursor_(HasCrowds ? args.views[is_crowded() ? 1 : 0] : args.points,
                is_crowded() ? Piece{} : piece_),
        warps_(Rank == 3 ? block_size() / warp_size : 1),
        batch_(batch_size(warps_)) {}

  __device__ FFTARENA_INLINE void run() {
    // A strength is two dependent loads away, so its index is fetched two batches early.
    int j = piece_.begin + thread_number();
    Fetched next = fetch(j, index_of(j));
    int later_index = index_of(j + batch_);
    for (int first = piece_.begin; first < piece_.end; first += batch_) {
      if (is_own(j)) {
        prepare(next);
      }
      j += batch_;
      next = fetch(j, later_index);
      later_index = index_of(j + batch_);
      __syncthreads();
      if (first == piece_.begin) {
        plane_ = along(0)->plane;
      }
      const int count = piece_.end - first < batch_ ? piece_.end - first : batch_;
      for (int point = 0; point < count; ++point) {
        add(point);
      }
      __syncthreads();
    }
    advance_to(plane_ + depth);
  }

 private:
  static constexpr int first_axis = max_axes - Rank;

  struct Fetched {
    Array<Position<Real>, max_axes> positions;
    Complex<Real> strength;
  };

  [[nodiscard]] __device__ Along<Real, depth>* along(int point) const {
    return shared_at<Along<Real, depth>>(point * along_bytes);
  }
  [[nodiscard]] __device__ Real* columns(int point) const {
    return shared_at<Real>(batch_ * along_bytes + point * column_bytes);
  }
  [[nodiscard]] __device__ Real* row_weights(int point) const {
    return shared_at<Real>(batch_ * (along_bytes + column_bytes) + point * row_bytes(warps_));
  }

  [[nodiscard]] __device__ bool is_crowded() const {
    return HasCrowds && piece_.corner[first_axis] < 0;
  }

  [[nodiscard]] __device__ bool is_own(int j) const {
    return thread_number() < batch_ && j < piece_.end;
  }

  [[nodiscard]] __device__ int index_of(int j) const {
    return is_own(j) ? args_.points.indices[j] : 0;
  }

  [[nodiscard]] __device__ FFTARENA_INLINE Fetched fetch(int j, int index) const {
    Fetched point{};
    if (is_own(j)) {
      FFTARENA_UNROLL
      for (int axis = first_axis; axis < max_axes; ++axis) {
        point.positions[axis] = args_.points.template position<Real>(axis, j);
      }
      point.strength = args_.template input<Real>()[index];
    }
    return point;
  }

  __device__ FFTARENA_INLINE void prepare(const Fetched& point) const {
    const auto place = [&](int axis) {
      return args_.points.template unpack<Real>(axis, point.positions[axis]);
    };
    const int own = thread_number();
    Place<Real> column = place(2);
    if constexpr (Rank == 1) {
      constexpr int stretch = warp_columns - Width + 1;
      along(own)->plane = column.cell / stretch;
      column.cell %= stretch;
    } else {
      const Place<Real> swept = place(first_axis);
      *along(own) = {args_.polynomials.lean_weights(swept.offset), swept.cell};
    }
    if constexpr (Rank == 3) {
      const Place<Real> row = place(1);
      write_padded(row_weights(own), warps_ * rows, row.cell,
                   args_.polynomials.lean_weights(row.offset));
    }
    const Array<Real, Width> weights = args_.polynomials.lean_weights(column.offset);
    Array<Complex<Real>, Width> values;
    FFTARENA_UNROLL
    for (int i = 0; i < Width; ++i) {
      values[i] = point.strength * weights[i];
    }
    write_padded(columns(own), warp_size, column.cell, values);
  }

  __device__ FFTARENA_INLINE void add(int point) {
    const Real value = columns(point)[thread_number() % warp_size];
    if (const int plane = along(point)->plane; plane != plane_) {
      advance_to(plane);
    }
    if constexpr (Rank == 1) {
      window_[0][0] += value;
    } else {
      const Along<Real, depth> swept = *along(point);
      Vector<Real, rows> factors{{{1}}};
      if constexpr (Rank == 3) {
        factors = reinterpret_cast<const Vector<Real, rows>*>(
            row_weights(point))[thread_number() / warp_size];
      }
      FFTARENA_UNROLL
      for (int r = 0; r < rows; ++r) {
        const Real product = value * factors[r];
        FFTARENA_UNROLL
        for (int i = 0; i < depth; ++i) {
          window_[r][i] += product * swept.weights[i];
        }
      }
    }
  }

  __device__ FFTARENA_INLINE void advance_to(int plane) {
    // After `depth` planes, the window is empty.
    const int end = plane < plane_ + depth ? plane : plane_ + depth;
    FFTARENA_LOOP
    for (int leaving = plane_; leaving < end; ++leaving) {
      cursor_.for_each_row(leaving, [&](int r, Size offset) {
        if (window_[r][0] != 0) {
          atomicAdd(target_ + offset, window_[r][0]);
        }
      });
      slide(window_, {});
    }
    plane_ = plane;
  }

  const TiledArgs<Real, Width>& args_;
  Piece piece_;
  /// The grid, or a replica.
  Real* target_;
  Cursor<Rank, rows> cursor_;
  int warps_;
  int batch_;
  /// The planes from `plane_` on.
  Array<Array<Real, depth>, rows> window_{};
  int plane_ = 0;
};

template <class Real, int Width, int Rank, bool HasCrowds>
__global__ void spread_by_sweep(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  Spreader<Real, Width, Rank, HasCrowds>(args).run();
}

template <class Real, int Width, int Rank>
void use(Scheme& scheme, const Gridding& gridding, int warps) {
  using Sweep = Spreader<Real, Width, Rank, false>;
  scheme.shared_bytes = Size{batch_size(warps)} *
                        (Sweep::along_bytes + Sweep::column_bytes + Sweep::row_bytes(warps));
  set_kernel(scheme, spread_by_sweep<Real, Width, Rank, false>, gridding, warps * warp_size,
             spread_by_sweep<Real, Width, Rank, true>);
}

}  // namespace

void use_sweep_spreading(Scheme& scheme, const Gridding& gridding, int warps) {
  with_real_and_width(gridding, [&]<class Real, int Width>() {
    const std::array by_rank{use<Real, Width, 1>, use<Real, Width, 2>, use<Real, Width, 3>};
    by_rank.at(gridding.lengths.size() - 1)(scheme, gridding, warps);
  });
  use_replicas(scheme, gridding);
}

}  // namespace fftarena::kernels::nufft
