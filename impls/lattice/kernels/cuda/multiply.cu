// One of the six matrix products. Both factors have k as their slowest axis, so slices of them are
// copied to shared memory unchanged, and storing the result by rows does the transpose. A block
// computes 128 rows by 64 columns, and a thread 8 by 8 in groups of 4, which makes every access 16
// bytes wide. The next slice is loaded into registers while this one is multiplied.

#include <fftarena/runtime/launch.hpp>

#include "impls/lattice/kernels/cuda/multiply.hpp"

namespace fftarena::kernels::lattice {
namespace {

constexpr int tile_rows = 128;
constexpr int tile_columns = matrix_padding;
constexpr int depth = 8;
constexpr int threads = 128;

template <class Real>
struct alignas(16) Quad : Array<Real, 4> {};

/// A tile of each factor, for `depth` consecutive values of k.
template <class Real>
struct Slice {
  Array<Quad<Real>, depth * tile_rows / 4> in;
  Array<Quad<Real>, depth * tile_columns / 4> matrix;
};

template <class Real>
using Sums = Array<Array<Quad<Real>, 2>, 8>;

/// A thread's groups are half a tile apart. `row` and `column` are its first, counted in quads.
template <class Real>
__device__ FFTARENA_INLINE void accumulate(const Slice<Real>& slice, int row, int column,
                                           Sums<Real>& sums) {
  FFTARENA_UNROLL
  for (int k = 0; k < depth; ++k) {
    Array<Quad<Real>, 2> a;
    Array<Quad<Real>, 2> b;
    FFTARENA_UNROLL
    for (int group = 0; group < 2; ++group) {
      a[group] = slice.in[(2 * k + group) * tile_rows / 8 + row];
      b[group] = slice.matrix[(2 * k + group) * tile_columns / 8 + column];
    }
    FFTARENA_UNROLL
    for (int i = 0; i < 8; ++i) {
      FFTARENA_UNROLL
      for (int j = 0; j < 8; ++j) {
        sums[i][j / 4][j % 4] += a[i / 4][i % 4] * b[j / 4][j % 4];
      }
    }
  }
}

/// Here `row` and `column` are the thread's first in the part.
template <class Real>
__device__ FFTARENA_INLINE void store(const Product<Real>& product, int part, int row, int column,
                                      Sums<Real>& sums) {
  FFTARENA_UNROLL
  for (int i = 0; i < 8; ++i) {
    const int own_row = row + i / 4 * tile_rows / 2 + i % 4;
    if (own_row >= product.rows) {
      break;
    }
    const Real shift = product.divides ? product.row_eigenvalue(part, own_row) : 0;
    Real* to = product.out + product.part_start(part) + Size{own_row} * product.length;
    FFTARENA_UNROLL
    for (int group = 0; group < 2; ++group) {
      const int first = column + group * tile_columns / 2;
      Quad<Real>& quad = sums[i][group];
      if (product.divides) {
        const auto values =
            *reinterpret_cast<const Quad<Real>*>(product.eigenvalues(part, 2) + first);
        FFTARENA_UNROLL
        for (int j = 0; j < 4; ++j) {
          quad[j] = divide_mode(quad[j], shift + values[j]);
        }
      }
      if (first < product.length) {
        *reinterpret_cast<Quad<Real>*>(to + first) = quad;
      }
    }
  }
}

template <class Real>
__global__ void __launch_bounds__(threads, sizeof(Real) == 4 ? 4 : 2)
    multiply_kernel(const FFTARENA_GRID_CONSTANT Product<Real> product) {
  // Blocks that read the same rows have consecutive numbers, so they find them in L2.
  const int column_tiles = product.pitch / tile_columns;
  const int row_tiles = (product.rows + tile_rows - 1) / tile_rows;
  const int first_column = block_number() % column_tiles * tile_columns;
  const int first_row = block_number() / column_tiles % row_tiles * tile_rows;
  const int part = block_number() / column_tiles / row_tiles;
  const int thread = thread_number();

  // A thread fetches two quads of the input, half a slice apart, and one of the matrix.
  const int fetched_row = first_row + thread % (tile_rows / 4) * 4;
  const int fetched_k = thread / (tile_rows / 4);
  const Real* in =
      product.in + product.part_start(part) + Size{fetched_k} * product.rows + fetched_row;
  const Real* matrix = product.matrix(part) + thread / (tile_columns / 4) * product.pitch +
                       first_column + thread % (tile_columns / 4) * 4;
  Array<Quad<Real>, 3> fetched;
  const auto fetch = [&](int k) {
    FFTARENA_UNROLL
    for (int half = 0; half < 2; ++half, in += Size{product.rows} * (depth / 2)) {
      const bool exists = fetched_row < product.rows && k + half * depth / 2 < product.length;
      fetched[half] = exists ? *reinterpret_cast<const Quad<Real>*>(in) : Quad<Real>{};
    }
    fetched[2] = *reinterpret_cast<const Quad<Real>*>(matrix);
    matrix += depth * product.pitch;
  };

  const int row = thread / (tile_columns / 8);
  const int column = thread % (tile_columns / 8);
  Sums<Real> sums{};
  fetch(0);
  for (int k = 0; k < product.length; k += depth) {
    Slice<Real>& slice = shared_at<Slice<Real>>(0)[k / depth % 2];
    slice.in[thread] = fetched[0];
    slice.in[thread + threads] = fetched[1];
    slice.matrix[thread] = fetched[2];
    __syncthreads();
    if (k + depth < product.length) {
      fetch(k + depth);
    }
    accumulate(slice, row, column, sums);
  }
  store(product, part, first_row + 4 * row, first_column + 4 * column, sums);
}

}  // namespace

template <class Real>
void multiply(const Product<Real>& product, cudaStream_t stream) {
  const Size tiles = divide_up(product.rows, tile_rows) * (product.pitch / tile_columns);
  launch(multiply_kernel<Real>, {part_count * tiles, threads, 2 * sizeof(Slice<Real>)}, stream,
         product);
}

template void multiply(const Product<float>& product, cudaStream_t stream);
template void multiply(const Product<double>& product, cudaStream_t stream);

}  // namespace fftarena::kernels::lattice
