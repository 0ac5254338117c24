#pragma once

// The innermost loops of spreading and interpolation, between points and a thread's tile.
//
// A row of a footprint is a few whole vectors. It starts at the aligned cell at or before the
// point's first, and has zero weights at its ends. So no access straddles a cache line, and a load
// can take its value from the store of the point before. The weights of several points are computed
// first, which keeps the multiply-add units busy despite Horner's chains.

#include <vector>

#include "impls/nufft/kernels/host/sorted_points.hpp"

namespace fftarena::kernels::nufft {

/// 64 where the processor has AVX-512, 32 where it has AVX2 and FMA, and else 16.
int max_vector_bytes();
/// Throws Unsupported if the tuning asks for more.
int vector_bytes_for(const Tuning& tuning);

/// The vectors that hold a row of this width, wherever it starts.
constexpr int row_vectors(int width, Size complex_bytes, int vector_bytes) {
  const auto cells = static_cast<int>(vector_bytes / complex_bytes);
  return (width + 2 * cells - 2) / cells;
}

/// A tile's cells on each axis, and the strides between them. Its rows have spare cells at the end.
struct TileShape {
  TileShape(const Gridding& gridding, const Bins& bins, int vector_bytes);

  /// Of a footprint. An axis that the problem lacks has 1.
  Cell widths{};
  Cell lengths{};
  Size row_stride;
  Size plane_stride;
  /// Rounded up, so that threads share no cache line.
  Size bytes;
};

template <class Real>
class Footprints {
 public:
  using Value = Complex<Real>;
  using Points = std::span<const typename HostSortedPoints<Real>::Point>;

  Footprints(const Gridding& gridding, const Bins& bins, int vector_bytes);

  /// Tiles are aligned to a vector. To interpolate, their spare cells must be finite.
  void spread(Points points, const Value* strengths, Value* tile) const {
    spread_(*this, points, strengths, tile);
  }
  void interpolate(Points points, const Value* tile, Value* values) const {
    interpolate_(*this, points, tile, values);
  }

 private:
  template <int Bytes, int Vectors>
  struct Loops;

  template <int Bytes, int Vectors = 1>
  void choose_loops(int vectors);

  /// So that a std::vector is aligned.
  struct alignas(64) CacheLine {
    Array<Real, 64 / sizeof(Real)> items;
  };

  Bins bins_;
  TileShape tile_;
  int terms_;
  /// By the shift of the first cell, the power from the highest down, and the cell.
  std::vector<CacheLine> coefficients_;
  void (*spread_)(const Footprints&, Points, const Value*, Value*) = nullptr;
  void (*interpolate_)(const Footprints&, Points, const Value*, Value*) = nullptr;
};

}  // namespace fftarena::kernels::nufft
