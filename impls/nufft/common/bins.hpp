#pragma once

// Points are sorted into bins by the first cell of their footprint. So a bin's tile, the cells that
// its points can touch, starts where the bin does and is w - 1 cells longer on each axis.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "impls/nufft/common/pipeline.hpp"

namespace fftarena::nufft {

/// A longer one would leave the offset in an f32 position too few bits.
inline constexpr int longest_bin = 1024;

/// A footprint along one axis in one word: the first cell, counted from the bin's, above the offset
/// as a binary fraction.
template <class Real>
using Position = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

struct BinAxis {
  /// In cells. The last bin may be shorter.
  int length = 1;
  int side = 1;
  int count = 1;
  /// Enough for a cell of a bin, and at least 1.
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

  /// Any cell from 0 on, around the grid.
  [[nodiscard]] FFTARENA_HOST_DEVICE int wrapped(int cell) const {
    return cell < length ? cell : cell % length;
  }
};

/// Always three axes. Those that a problem lacks come first, and have one cell.
using Bins = Array<BinAxis, most_axes>;
using Cell = Array<int, most_axes>;

/// Some of one bin's points, as a range of the sorted ones.
struct Piece {
  Cell corner;
  int begin;
  int end;
};

/// `sides` has one for each of the grid's axes, and is cut down to them.
inline Bins make_bins(const std::vector<Size>& lengths, const std::vector<Size>& sides) {
  Bins bins;
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    const Size side = std::min(sides[axis], lengths[axis]);
    bins[static_cast<int>(most_axes - lengths.size() + axis)] = {
        static_cast<int>(lengths[axis]), static_cast<int>(side),
        static_cast<int>(divide_up(lengths[axis], side)),
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(side - 1) | 1))};
  }
  return bins;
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

/// The points of a gridding as they were given, with missing axes first.
struct GivenPoints {
  Array<const void*, most_axes> coordinates{};
  Array<Fold, most_axes> folds{};
  int count = 0;
  int width = 0;
  /// The first axis that the problem has.
  int first_axis = 0;

  GivenPoints() = default;
  GivenPoints(const Gridding& gridding, const Coordinates& given, const Folds& given_folds)
      : count(static_cast<int>(gridding.points)),
        width(gridding.kernel.width),
        first_axis(most_axes - static_cast<int>(gridding.lengths.size())) {
    for (int axis = first_axis; axis < most_axes; ++axis) {
      coordinates[axis] = given[axis - first_axis];
      folds[axis] = given_folds[axis - first_axis];
    }
  }

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Footprint footprint(const Bins& bins, int axis,
                                                         int point) const {
    return folds[axis].footprint(static_cast<const Real*>(coordinates[axis])[point],
                                 bins[axis].length, width);
  }
};

}  // namespace fftarena::nufft
