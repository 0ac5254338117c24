#pragma once

// What the textbook methods' kernels share. They loop over a width and a rank that are known only
// at run time, and so are compiled once for each precision.

#include <fftarena/runtime/launch.hpp>

#include "impls/nufft/variants/baselines/baselines.hpp"

namespace fftarena::kernels::nufft {

/// The kernel's weights, by its formula or by polynomials.
template <class Real>
class Evaluator {
 public:
  Evaluator(const Kernel& kernel, bool uses_horner)
      : kernel_(kernel), terms_(uses_horner ? horner_terms(kernel.width) : 0) {
    if (uses_horner) {
      const auto fitted = fit_polynomials(kernel, terms_);
      for (int cell = 0; cell < kernel.width; ++cell) {
        std::ranges::copy(fitted[cell], coefficients_[cell].items);
      }
    }
  }

  [[nodiscard]] __device__ Real weight(Real offset, int cell) const {
    if (terms_ == 0) {
      return kernel_.at(offset + static_cast<Real>(2 * cell - kernel_.width) / 2);
    }
    Real sum = 0;
    for (int power = terms_ - 1; power >= 0; --power) {
      sum = sum * (2 * offset - 1) + coefficients_[cell][power];
    }
    return sum;
  }

 private:
  Kernel kernel_;
  int terms_;
  Array<Array<Real, horner_terms(max_width)>, max_width> coefficients_{};
};

/// A point's first cells, from its piece's corner, and its weights.
template <class Real>
struct Stencil {
  Cell first;
  Array<Array<Real, max_width>, max_axes> weights;
};

template <class Real>
struct TextbookArgs : GriddingArgs {
  Evaluator<Real> evaluator;

  __device__ void fill(Stencil<Real>& stencil, int j) const {
    for (int axis = 0; axis < points.given.first_axis; ++axis) {
      stencil.first[axis] = 0;
      stencil.weights[axis][0] = 1;
    }
    for (int axis = points.given.first_axis; axis < max_axes; ++axis) {
      const Place<Real> place = points.place<Real>(axis, j);
      stencil.first[axis] = place.cell;
      for (int cell = 0; cell < points.given.width; ++cell) {
        stencil.weights[axis][cell] = evaluator.weight(place.offset, cell);
      }
    }
  }

  /// Calls `visit(a, b, c, weight)` for each cell of a point, counted from its piece's corner.
  template <class Visit>
  __device__ void for_each_cell(int j, const Visit& visit) const {
    Stencil<Real> stencil;
    fill(stencil, j);
    for (int a = 0; a < points.width(0); ++a) {
      for (int b = 0; b < points.width(1); ++b) {
        const Real row = stencil.weights[0][a] * stencil.weights[1][b];
        for (int c = 0; c < points.width(2); ++c) {
          visit(stencil.first[0] + a, stencil.first[1] + b, stencil.first[2] + c,
                row * stencil.weights[2][c]);
        }
      }
    }
  }
};

/// A piece's tile at the start of shared memory. All of a block's threads make each call.
template <class Real>
class Tile {
 public:
  __device__ Tile(const Points& points, const Piece& piece)
      : points_(points), corner_(piece.corner) {
    for (int axis = 0; axis < max_axes; ++axis) {
      sides_[axis] = points.axis(axis).side + points.width(axis) - 1;
    }
  }

  [[nodiscard]] __device__ int cell_count() const { return sides_[0] * sides_[1] * sides_[2]; }

  [[nodiscard]] __device__ Complex<Real>& at(int a, int b, int c) const {
    return shared_at<Complex<Real>>(0)[(a * sides_[1] + b) * sides_[2] + c];
  }

  __device__ void clear() const {
    for (int i = thread_number(); i < cell_count(); i += block_size()) {
      at(0, 0, i) = {};
    }
    __syncthreads();
  }

  __device__ void load(const Complex<Real>* grid) const {
    for (int i = thread_number(); i < cell_count(); i += block_size()) {
      at(0, 0, i) = grid[grid_offset(i)];
    }
    __syncthreads();
  }

  __device__ void add_to(Complex<Real>* grid) const {
    __syncthreads();
    for (int i = thread_number(); i < cell_count(); i += block_size()) {
      if (const Complex<Real> sum = at(0, 0, i); sum.re != 0 || sum.im != 0) {
        add_atomically(grid + grid_offset(i), sum);
      }
    }
  }

 private:
  [[nodiscard]] __device__ Size grid_offset(int i) const {
    const int row = i / sides_[2];
    return points_.grid_offset(corner_[0] + row / sides_[1], corner_[1] + row % sides_[1],
                               corner_[2] + i % sides_[2]);
  }

  const Points& points_;
  Cell corner_;
  Cell sides_{};
};

inline Size tile_bytes(const Gridding& gridding, const Bins& bins) {
  Size bytes = gridding.complex_bytes();
  for (int axis = max_axes - static_cast<int>(gridding.lengths.size()); axis < max_axes; ++axis) {
    bytes *= bins[axis].side + gridding.kernel.width - 1;
  }
  return bytes;
}

inline Sorting textbook_sorting(const SchemeRequest& request) {
  return {.bins = cubic_bins(request.gridding, request.tuning, {1024, 32, 8}),
          .max_piece_points = tuned(request.tuning.subproblem, 1024)};
}

/// A scheme whose blocks hold a tile and `other_bytes`. Unless the user has set them, its bins
/// shrink until that fits.
inline Scheme scheme_with_tiles(const SchemeRequest& request, Size other_bytes) {
  const Gridding& gridding = request.gridding;
  Scheme scheme{textbook_sorting(request), 0, {}};
  Bins& bins = scheme.sorting.bins;
  for (Size side = std::max({bins[0].side, bins[1].side, bins[2].side});; --side) {
    bins = make_bins(gridding.lengths, Lengths(max_axes, side));
    scheme.shared_bytes = tile_bytes(gridding, bins) + other_bytes;
    if (scheme.shared_bytes <= max_shared_bytes() || side == 1 || request.tuning.bin != 0) {
      return scheme;
    }
  }
}

/// Has a scheme launch the kernel that `kernel_for(Real{})` gives, with a block for each piece or,
/// if `blocks` is not negative, that many.
template <class KernelFor>
void set_kernel(Scheme& scheme, const SchemeRequest& request, const KernelFor& kernel_for,
                int threads = usual_block, Size blocks = -1) {
  with_real_type(request.gridding.precision, [&]<class Real>(Real) {
    scheme.launch = [kernel = kernel_for(Real{}), threads, blocks, bytes = scheme.shared_bytes,
                     evaluator = Evaluator<Real>(request.gridding.kernel, request.uses_horner)](
                        const GriddingArgs& args, cudaStream_t stream) {
      launch(kernel, {blocks < 0 ? args.points.piece_count : blocks, threads, bytes}, stream,
             TextbookArgs<Real>{args, evaluator});
    };
  });
}

}  // namespace fftarena::kernels::nufft
