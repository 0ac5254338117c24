#pragma once

#include "impls/nufft/kernels/cuda/points.hpp"

namespace fftarena::kernels::nufft {

/// Sorts points into pieces on a device.
class Sorter {
 public:
  Sorter(Context& context, Gridding gridding, const Sorting& sorting);

  /// Upper bounds for any points. The first leaves out a few KiB of CUB's workspace.
  static Size max_bytes(const Gridding& gridding, const Sorting& sorting);
  static Size max_replicas(const Gridding& gridding, const Sorting& sorting);
  /// Whether the sort keys and the bin indices fit 32 bits.
  static bool keys_fit(const Sorting& sorting);

  /// Returns as `Gridder::set_points` does. If it sorts, it waits for the stream, to read the
  /// number of pieces.
  bool sort(const GivenPoints& given);
  [[nodiscard]] const Points& points() const { return points_; }

 private:
  struct Counts;

  [[nodiscard]] Counts* device_counts() const;
  /// Returns the sorted keys.
  const unsigned* sort_keys();
  /// Also stores the positions. Returns where each key starts.
  const int* sort_by_counting(const Array<void*, max_axes>& positions);
  /// Takes what one of those two returned.
  Counts list_pieces(const unsigned* keys, const int* key_starts);
  void sum_prefixes(int* values, Size count) const;
  [[nodiscard]] bool is_counted() const { return counting_.bytes() > 0; }

  Context& context_;
  Gridding gridding_;
  Sorting sorting_;
  Points points_;
  Buffer indices_;
  /// A radix sort's keys and spare indices, and after the sort the points' positions.
  Buffer keys_or_positions_;
  /// Null unless the points are few.
  Buffer counting_;
  Buffer bin_starts_;
  /// An entry for each bin, followed by the `Counts`.
  Buffer first_pieces_;
  Buffer pieces_;
  /// These two are null if no bin can be crowded.
  Buffer first_replicas_;
  Buffer crowded_bins_;
  Buffer cub_workspace_;
  bool counts_are_zero_ = false;
};

}  // namespace fftarena::kernels::nufft
