#pragma once

#include "impls/nufft/kernels/bins.hpp"

namespace fftarena::kernels::nufft {

/// How an algorithm needs its points sorted.
struct Sorting {
  /// Unsorted points are cut into pieces too. Their corner is the grid's origin.
  bool sorts = true;
  Bins bins{};
  /// A bin is divided into boxes with these sides, and its points are sorted by box, in C order. A
  /// side of 0 stands for the bin's side.
  Cell grains{};
  int max_piece_points = 0;
  /// The points, in the caller's order, are cut into this many groups, each sorted on its own.
  int groups = 1;
  /// A bin with more pieces than this is crowded; see `CrowdedBin`.
  int max_replica_pieces = INT32_MAX;

  [[nodiscard]] FFTARENA_HOST_DEVICE int grain(int axis) const {
    return grains[axis] > 0 ? grains[axis] : bins[axis].side;
  }
  [[nodiscard]] FFTARENA_HOST_DEVICE int boxes(int axis) const {
    return (bins[axis].side - 1) / grain(axis) + 1;
  }
  [[nodiscard]] FFTARENA_HOST_DEVICE int keys_in_bin() const {
    return boxes(0) * boxes(1) * boxes(2);
  }
  [[nodiscard]] FFTARENA_HOST_DEVICE Size bins_in_all() const { return groups * bin_count(bins); }
};

/// The pieces of a crowded bin do not add to the grid. They are dealt round-robin to several
/// replicas of the bin's tile, which are summed afterwards. In place of a corner, such a piece has
/// the bitwise complement of its replica's index on every axis, which is negative.
struct CrowdedBin {
  Cell corner;
  int first_replica;
  int replica_count;
};

/// A footprint along one axis, with its first cell counted from its piece's corner.
template <class Real>
struct Place {
  int cell;
  Real offset;
};

/// A kernel's view of the points. `j` is an index in sorted order.
struct Points {
  Sorting sorting;
  GivenPoints given{};
  int piece_count = 0;
  /// These are null unless the points are sorted. A bin ends where the next starts.
  const Piece* pieces = nullptr;
  const int* bin_starts = nullptr;
  const int* indices = nullptr;
  Array<const void*, max_axes> positions{};
  /// In no particular order.
  const CrowdedBin* crowded_bins = nullptr;
  int crowded_count = 0;
  int replica_count = 0;

  [[nodiscard]] FFTARENA_HOST_DEVICE const BinAxis& axis(int number) const {
    return sorting.bins[number];
  }

  /// The cells of a footprint along an axis.
  [[nodiscard]] FFTARENA_HOST_DEVICE int width(int number) const {
    return number < given.first_axis ? 1 : given.width;
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE Piece piece(int number) const {
    return sorting.sorts ? pieces[number] : cut_piece({}, 0, given.count, number, piece_count);
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE int index(int j) const {
    return sorting.sorts ? indices[j] : j;
  }

  /// For sorted points only.
  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Position<Real> position(int number, int j) const {
    return static_cast<const Position<Real>*>(positions[number])[j];
  }

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Place<Real> unpack(int number, Position<Real> word) const {
    return {axis(number).cell(word), axis(number).offset<Real>(word)};
  }

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Place<Real> place(int number, int j) const {
    if (sorting.sorts) {
      return unpack<Real>(number, position<Real>(number, j));
    }
    const Footprint footprint = given.footprint<Real>(sorting.bins, number, j);
    return {footprint.first, static_cast<Real>(footprint.offset)};
  }

  /// Where a cell is in the grid. It may lie beyond the end of any axis.
  [[nodiscard]] FFTARENA_HOST_DEVICE Size grid_offset(int a, int b, int c) const {
    return (Size{axis(0).wrapped(a)} * axis(1).length + axis(1).wrapped(b)) * axis(2).length +
           axis(2).wrapped(c);
  }
};

}  // namespace fftarena::kernels::nufft
