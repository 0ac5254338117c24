#pragma once

// Points are sorted into bins by the first cell of their footprint. So a bin's tile, the cells that
// its points can touch, starts where the bin does and is w - 1 cells longer on each axis.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "impls/nufft/kernels/pipeline.hpp"

namespace fftarena::kernels::nufft {

/// A footprint along one axis as a fixed-point number. The high bits are its first cell, counted
/// from the start of the bin, and the low bits are its offset.
template <class Real>
using Position = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

struct BinAxis {
  /// The axis has `length` cells, in `count` bins of `side` cells. The last bin may be shorter.
  int length = 1;
  int side = 1;
  int count = 1;
  /// The bits that index a cell within a bin; at least 1.
  int cell_bits = 1;

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE int offset_bits() const {
    return 8 * static_cast<int>(sizeof(Real)) - cell_bits;
  }

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Position<Real> pack(Footprint footprint) const {
    const Position<Real> one = Position<Real>{1} << offset_bits<Real>();
    const auto fraction = static_cast<Position<Real>>(footprint.offset * static_cast<double>(one));
    return static_cast<Position<Real>>(footprint.first % side) * one +
           (fraction < one ? fraction : one - 1);
  }

  template <class Word>
  [[nodiscard]] FFTARENA_HOST_DEVICE int cell(Word position) const {
    return static_cast<int>(position >> offset_bits<Word>());
  }

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Real offset(Position<Real> position) const {
    constexpr Real unit = sizeof(Real) == 4 ? 0x1p-32 : 0x1p-64;
    return static_cast<Real>(position << cell_bits) * unit;
  }

  /// Reduces a cell that is not negative modulo the length.
  [[nodiscard]] FFTARENA_HOST_DEVICE int wrapped(int cell) const {
    return cell < length ? cell : cell % length;
  }
};

/// Always three axes. Those that a problem lacks come first, and have one cell.
using Bins = Array<BinAxis, max_axes>;
using Cell = Array<int, max_axes>;

/// The work of one block or thread, which FINUFFT calls a subproblem: a range of the sorted points,
/// all in the bin that starts at `corner`.
struct Piece {
  Cell corner;
  int begin;
  int end;
};

/// `sides` has an entry for each of the grid's axes. No side is made longer than its axis.
inline Bins make_bins(const Lengths& lengths, const Lengths& sides) {
  Bins bins;
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    const Size side = std::min(sides[axis], lengths[axis]);
    bins[static_cast<int>(max_axes - lengths.size() + axis)] = {
        static_cast<int>(lengths[axis]), static_cast<int>(side),
        static_cast<int>(divide_up(lengths[axis], side)),
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(side - 1) | 1))};
  }
  return bins;
}

/// Cubes whose side is the tuning's, or else the default for one, two or three dimensions.
inline Bins cubic_bins(const Gridding& gridding, const Tuning& tuning, const Lengths& defaults) {
  const std::size_t rank = gridding.lengths.size();
  return make_bins(gridding.lengths, Lengths(rank, tuned(tuning.bin, defaults.at(rank - 1))));
}

FFTARENA_HOST_DEVICE inline Size bin_count(const Bins& bins) {
  return Size{bins[0].count} * bins[1].count * bins[2].count;
}

/// The first cell of a bin. Bins are numbered in C order.
FFTARENA_HOST_DEVICE inline Cell bin_corner(const Bins& bins, int bin) {
  return {{bin / bins[2].count / bins[1].count * bins[0].side,
           bin / bins[2].count % bins[1].count * bins[1].side, bin % bins[2].count * bins[2].side}};
}

/// One of the equal pieces into which the points from `begin` to `end` are cut.
FFTARENA_HOST_DEVICE inline Piece cut_piece(Cell corner, int begin, int end, int piece,
                                            int pieces) {
  const Size count = end - begin;
  return {corner, begin + static_cast<int>(count * piece / pieces),
          begin + static_cast<int>(count * (piece + 1) / pieces)};
}

/// The caller's points, with their axes numbered as those of `Bins`.
struct GivenPoints : PointSet {
  Array<Fold, max_axes> folds{};
  int width = 0;
  /// The first axis that the problem has.
  int first_axis = 0;

  GivenPoints() = default;
  GivenPoints(const Gridding& gridding, const PointSet& given, const Folds& given_folds)
      : PointSet(given),
        width(gridding.kernel.width),
        first_axis(max_axes - static_cast<int>(gridding.lengths.size())) {
    for (int axis = first_axis; axis < max_axes; ++axis) {
      coordinates[axis] = given.coordinates[axis - first_axis];
      folds[axis] = given_folds[axis - first_axis];
    }
  }

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Footprint footprint(const Bins& bins, int axis,
                                                         int point) const {
    return folds[axis].footprint(at<Real>(axis, point), bins[axis].length, width);
  }
};

}  // namespace fftarena::kernels::nufft
