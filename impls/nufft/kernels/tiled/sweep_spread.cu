// Spreading by a sweep; see sweep.hpp. A plane that leaves the window is added to the grid with
// atomics, each warp's on consecutive addresses. In a crowded bin, it is added to a replica
// instead; see replicas.cu.
//
// In 3D a point costs 32 x rows x (w + 1) multiply-adds. The kernel is bound by those for dense
// points, and by the atomics for sparse ones. In 1D and 2D, it is bound by shared memory and by
// gathering the strengths.

#include "impls/nufft/kernels/tiled/mma.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// `HasCrowds` says whether any bin is crowded. If none is, the grid's address and lengths are
/// constants of the launch, which makes a plane's addresses cheaper.
template <class Real, int Width, int Rank, bool HasCrowds, bool UsesMma>
class Spreader {
 public:
  using Shape = TileShape<Real, Width, Rank, UsesMma>;
  static constexpr int rows = Shape::held;
  static constexpr int depth = Rank == 1 ? 1 : Width;

  /// In bytes, for each point of a batch.
  static constexpr int along_bytes = sizeof(Along<Real, depth>);
  static constexpr int column_bytes = warp_size * sizeof(Real) + Shape::padding;

  static Size shared_bytes(int warps) {
    return Size{batch_size(warps)} * (along_bytes + column_bytes + Shape::row_bytes(warps));
  }

  __device__ explicit Spreader(const TiledArgs<Real, Width>& args)
      : args_(args),
        piece_(args.points.pieces[block_number() / args.members]),
        strengths_(args.template input<Real>(block_number() % args.members)),
        target_(is_crowded() ? args.replicas.template reals<Real>(~piece_.corner[first_axis])
                             : &args.template output<Real>(block_number() % args.members)->re),
        cursor_(HasCrowds ? args.views[is_crowded() ? 1 : 0] : args.points,
                is_crowded() ? Piece{} : piece_),
        warps_(Shape::warps()),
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
      for (int point = 0; point < count;) {
        if constexpr (UsesMma) {
          point += add_group(point, count);
        } else {
          add(point++);
        }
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
    return shared_at<Real>(batch_ * (along_bytes + column_bytes) +
                           point * Shape::row_bytes(warps_));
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
      point.strength = strengths_[index];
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
      write_padded(row_weights(own), Shape::rows(warps_), row.cell,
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

  /// Adds up to 4 points that start on one plane, and returns how many. For each plane of the
  /// window, the points' columns are one operand and their rows the other.
  __device__ FFTARENA_INLINE int add_group(int first, int end) {
    const int size = group_size<4>(along(first), end - first);
    if (const int plane = along(first)->plane; plane != plane_) {
      advance_to(plane);
    }
    const Lane lane;
    const int point = first + (lane.quarter < size ? lane.quarter : 0);
    const Real* reals = columns(point) + lane.first_real + lane.eighth;
    const Array<Real, 2> left{{reals[0], reals[8]}};
    const Real factor = lane.quarter < size ? row_weights(point)[lane.first_row + lane.eighth] : 0;
    const Along<Real, depth> swept = *along(point);
    FFTARENA_UNROLL
    for (int i = 0; i < depth; ++i) {
      mma({{&window_[0][i], &window_[1][i], &window_[2][i], &window_[3][i]}}, left,
          factor * swept.weights[i]);
    }
    return size;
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
  const Complex<Real>* strengths_;
  /// The grid, or a replica.
  Real* target_;
  std::conditional_t<UsesMma, MmaCursor<Operand::sum>, Cursor<Rank, rows>> cursor_;
  int warps_;
  int batch_;
  /// The planes from `plane_` on.
  Array<Array<Real, depth>, rows> window_{};
  int plane_ = 0;
};

template <class Real, int Width, int Rank, bool HasCrowds>
__global__ void spread_by_sweep(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  Spreader<Real, Width, Rank, HasCrowds, false>(args).run();
}

template <class Real, int Width>
__global__ void __launch_bounds__(mma_threads, 4)
    spread_by_mma(const FFTARENA_GRID_CONSTANT TiledArgs<Real, Width> args) {
  Spreader<Real, Width, 3, false, true>(args).run();
}

template <class Real, int Width, int Rank>
void use(Scheme& scheme, const Gridding& gridding, int warps, [[maybe_unused]] bool may_use_mma) {
  const Size bytes = Spreader<Real, Width, Rank, false, false>::shared_bytes(warps);
  TiledKernel<Real, Width> usual{spread_by_sweep<Real, Width, Rank, false>, warps * warp_size,
                                 bytes};
  if constexpr (Rank == 3 && suits_mma<Real, Width>) {
    if (may_use_mma && has_fast_mma(spread_by_mma<Real, Width>)) {
      usual = {spread_by_mma<Real, Width>, mma_threads,
               Spreader<Real, Width, Rank, false, true>::shared_bytes(warps)};
    }
  }
  set_kernel(scheme, gridding, usual,
             {spread_by_sweep<Real, Width, Rank, true>, warps * warp_size, bytes});
}

}  // namespace

void use_sweep_spreading(Scheme& scheme, const Gridding& gridding, int warps, bool may_use_mma) {
  with_real_and_width(gridding, [&]<class Real, int Width>() {
    const std::array by_rank{use<Real, Width, 1>, use<Real, Width, 2>, use<Real, Width, 3>};
    by_rank.at(gridding.lengths.size() - 1)(scheme, gridding, warps, may_use_mma);
  });
  use_replicas(scheme, gridding);
}

}  // namespace fftarena::kernels::nufft
