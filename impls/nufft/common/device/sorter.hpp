#pragma once

#include <fftarena/memory.hpp>

#include "impls/nufft/common/device/points.hpp"

namespace fftarena::nufft {

/// Sorts points into pieces on a device.
class Sorter {
 public:
  Sorter(Gridding gridding, const Sorting& sorting, Device& device);

  /// About what it would hold.
  static Size bytes_needed(const Gridding& gridding, const Sorting& sorting);
  /// Whether its keys and its bins' numbers fit their words.
  static bool can_count(const Sorting& sorting);

  /// Waits for the device, to learn the number of pieces. The result lasts until the next call.
  Points sort(const Coordinates& coordinates, const Folds& folds);

 private:
  /// These return the sorted keys, and the number of pieces.
  const unsigned* sort_keys(const Points& points);
  int list_pieces(const Points& points, const unsigned* keys);

  Gridding gridding_;
  Sorting sorting_;
  Device& device_;
  DeviceMemory indices_;
  /// The positions, once the sort has done with it.
  DeviceMemory scratch_;
  DeviceMemory bin_starts_;
  DeviceMemory first_pieces_;
  DeviceMemory pieces_;
  std::size_t library_bytes_ = 0;
  DeviceMemory library_area_;
};

}  // namespace fftarena::nufft
