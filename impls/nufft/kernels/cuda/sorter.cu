// The points are binned by a radix sort, whose time does not depend on their distribution. A
// counter for each key would be slow for a large cluster, where all the atomics hit a few counters.
// Few points are counted all the same, since launches bound their sort, and that has half as many.
// The positions are stored in sorted order, so that an execution gathers nothing but the values.

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <fftarena/runtime/launch.hpp>
#include <fftarena/runtime/reduce.hpp>

#include "impls/nufft/kernels/cuda/sorter.hpp"

namespace fftarena::kernels::nufft {
namespace {

struct KeyArgs {
  Points points;
  unsigned* keys;
  /// For a radix sort, the points' indices. With `key_counts`, their ranks within their keys.
  int* numbers;
  int* key_counts;
  int* has_non_finite;
};

template <class Real>
__global__ void make_keys(const FFTARENA_GRID_CONSTANT KeyArgs args) {
  const Sorting& sorting = args.points.sorting;
  const GivenPoints& given = args.points.given;
  const auto point = static_cast<int>(item_number());
  if (point >= given.count) {
    return;
  }
  auto bin = static_cast<unsigned>(point / ((given.count - 1) / sorting.groups + 1));
  unsigned box = 0;
  for (int axis = given.first_axis; axis < max_axes; ++axis) {
    if (!std::isfinite(given.at<Real>(axis, point))) {
      // The key is still a valid one, so the rest of the sort stays in bounds.
      *args.has_non_finite = 1;
      break;
    }
    const int first = given.footprint<Real>(sorting.bins, axis, point).first;
    bin = bin * sorting.bins[axis].count + first / sorting.bins[axis].side;
    box = box * sorting.boxes(axis) + first % sorting.bins[axis].side / sorting.grain(axis);
  }
  const unsigned key = bin * sorting.keys_in_bin() + box;
  args.keys[point] = key;
  args.numbers[point] = args.key_counts != nullptr ? count_one(args.key_counts, key) : point;
}

template <class Real>
__device__ void store_position(const Points& points, int axis, Size point, void* positions,
                               Size j) {
  static_cast<Position<Real>*>(positions)[j] = points.axis(axis).pack<Real>(
      points.given.footprint<Real>(points.sorting.bins, axis, static_cast<int>(point)));
}

/// A prefix sum has made the counts of the keys their starts.
struct PlaceArgs : KeyArgs {
  int* indices;
  Array<void*, max_axes> positions;
};

template <class Real>
__global__ void place_points(const FFTARENA_GRID_CONSTANT PlaceArgs args) {
  const Size point = item_number();
  if (point >= args.points.given.count || *args.has_non_finite != 0) {
    return;
  }
  const int j = args.key_counts[args.keys[point]] + args.numbers[point];
  args.indices[j] = static_cast<int>(point);
  for (int axis = args.points.given.first_axis; axis < max_axes; ++axis) {
    store_position<Real>(args.points, axis, point, args.positions[axis], j);
  }
}

/// The first of `count` ascending values that is not below `value`.
template <class Value>
__device__ int lower_bound(const Value* values, int count, Value value) {
  int low = 0;
  while (count > 0) {
    const int half = count / 2;
    const bool below = values[low + half] < value;
    low += below ? half + 1 : 0;
    count = below ? count - half - 1 : half;
  }
  return low;
}

/// `bin_starts` and `first_pieces` have an entry for each bin, and one for the end.
struct BinArgs {
  Points points;
  int bins;
  /// The sorted keys, or else where each key starts.
  const unsigned* keys;
  const int* key_starts;
  int* bin_starts;
  int* first_pieces;
  Piece* pieces;
  /// An entry for each bin, which is set only if the bin is crowded.
  int* first_replicas;
  CrowdedBin* crowded_bins;
  int* crowded_total;
  int* replica_total;

  [[nodiscard]] __device__ Cell corner(Size bin) const {
    return bin_corner(points.sorting.bins, static_cast<int>(bin % bin_count(points.sorting.bins)));
  }

  [[nodiscard]] __device__ bool is_crowded(int piece_count) const {
    return piece_count > points.sorting.max_replica_pieces;
  }

  [[nodiscard]] __device__ int replica_count(int piece_count) const {
    return (piece_count - 1) / points.sorting.max_replica_pieces + 1;
  }
};

/// Writes each bin's number of pieces to `first_pieces`. A prefix sum then makes them offsets.
__global__ void find_bins(const FFTARENA_GRID_CONSTANT BinArgs args) {
  const Size bin = item_number();
  if (bin > args.bins) {
    return;
  }
  const auto start = [&](Size number) {
    const auto key = static_cast<unsigned>(number * args.points.sorting.keys_in_bin());
    return args.key_starts != nullptr ? args.key_starts[key]
                                      : lower_bound(args.keys, args.points.given.count, key);
  };
  const int begin = start(bin);
  const int count = bin < args.bins ? start(bin + 1) - begin : 0;
  args.bin_starts[bin] = begin;
  const int pieces = count > 0 ? (count - 1) / args.points.sorting.max_piece_points + 1 : 0;
  args.first_pieces[bin] = pieces;
  if (args.is_crowded(pieces)) {
    const int replicas = args.replica_count(pieces);
    const int first = atomicAdd(args.replica_total, replicas);
    args.first_replicas[bin] = first;
    args.crowded_bins[atomicAdd(args.crowded_total, 1)] = {args.corner(bin), first, replicas};
  }
}

__global__ void cut_bins(const FFTARENA_GRID_CONSTANT BinArgs args) {
  if (item_number() >= args.first_pieces[args.bins]) {
    return;
  }
  const auto piece = static_cast<int>(item_number());
  const int bin = lower_bound(args.first_pieces, args.bins, piece + 1) - 1;
  const int first = args.first_pieces[bin];
  const int pieces = args.first_pieces[bin + 1] - first;
  Cell corner = args.corner(bin);
  if (args.is_crowded(pieces)) {
    const int replica = args.first_replicas[bin] + (piece - first) % args.replica_count(pieces);
    corner = {{~replica, ~replica, ~replica}};
  }
  args.pieces[piece] =
      cut_piece(corner, args.bin_starts[bin], args.bin_starts[bin + 1], piece - first, pieces);
}

/// One axis at a time, so that more of the coordinates that it gathers stay in the cache.
struct PositionArgs {
  Points points;
  int axis;
  void* positions;
};

template <class Real>
__global__ void store_positions(const FFTARENA_GRID_CONSTANT PositionArgs args) {
  const Points& points = args.points;
  if (const Size j = item_number(); j < points.given.count) {
    store_position<Real>(points, args.axis, points.indices[j], args.positions, j);
  }
}

/// The length of each array that has a value for each point, so that all of them are aligned.
Size padded_count(const Gridding& gridding) {
  return round_up(gridding.points + 1, 64);
}

Size position_bytes(const Gridding& gridding) {
  return padded_count(gridding) * gridding.real_bytes();
}

/// The sort needs two arrays of keys and a second one of indices.
Size key_or_position_bytes(const Gridding& gridding) {
  return std::max(12 * padded_count(gridding),
                  std::ssize(gridding.lengths) * position_bytes(gridding));
}

Size max_pieces(const Gridding& gridding, const Sorting& sorting) {
  return std::min(gridding.points,
                  sorting.bins_in_all() + gridding.points / sorting.max_piece_points);
}

/// This many points fill a replica, and a crowded bin has more.
Size points_in_replica(const Sorting& sorting) {
  return Size{sorting.max_piece_points} * sorting.max_replica_pieces;
}

Size max_crowded_bins(const Gridding& gridding, const Sorting& sorting) {
  return std::min(sorting.bins_in_all(), gridding.points / (points_in_replica(sorting) + 1));
}

Size key_count(const Sorting& sorting) {
  return sorting.bins_in_all() * sorting.keys_in_bin();
}

int key_bits(const Sorting& sorting) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(key_count(sorting) - 1) | 1));
}

/// A counting sort has a key and a rank for each point, and a counter for each key and for the end.
/// This is 0 where the radix sort is used.
Size counting_bytes(const Gridding& gridding, const Sorting& sorting) {
  const bool is_small = gridding.points <= 1 << 17 && key_count(sorting) <= 1 << 18;
  return is_small ? 8 * padded_count(gridding) + 4 * (key_count(sorting) + 1) : 0;
}

}  // namespace

/// One copy brings them all to the host. `pieces` is also the last entry of the prefix sum.
struct Sorter::Counts {
  int pieces;
  int crowded_bins;
  int replicas;
  int has_non_finite;
};

Size Sorter::max_bytes(const Gridding& gridding, const Sorting& sorting) {
  if (!sorting.sorts) {
    return 0;
  }
  const Size crowded = max_crowded_bins(gridding, sorting);
  // CUB's workspace takes less than a byte for each point and each bin.
  return 5 * padded_count(gridding) + key_or_position_bytes(gridding) +
         counting_bytes(gridding, sorting) + (crowded > 0 ? 13 : 9) * sorting.bins_in_all() +
         max_pieces(gridding, sorting) * Size{sizeof(Piece)} + crowded * Size{sizeof(CrowdedBin)};
}

Size Sorter::max_replicas(const Gridding& gridding, const Sorting& sorting) {
  const Size crowded = max_crowded_bins(gridding, sorting);
  return crowded > 0 ? crowded + gridding.points / points_in_replica(sorting) : 0;
}

bool Sorter::keys_fit(const Sorting& sorting) {
  const Size bins = sorting.bins_in_all();
  return !sorting.sorts || (bins <= INT32_MAX / 2 && bins * sorting.keys_in_bin() <= UINT32_MAX);
}

Sorter::Sorter(Context& context, Gridding gridding, const Sorting& sorting)
    : context_(context), gridding_(std::move(gridding)), sorting_(sorting) {
  if (!sorting.sorts) {
    return;
  }
  const Size entries = sorting.bins_in_all() + 1;
  indices_ = Buffer(context, 4 * padded_count(gridding_));
  keys_or_positions_ = Buffer(context, key_or_position_bytes(gridding_));
  if (const Size bytes = counting_bytes(gridding_, sorting); bytes > 0) {
    counting_ = Buffer(context, bytes);
  }
  bin_starts_ = Buffer(context, 4 * entries);
  first_pieces_ = Buffer(context, 4 * sorting.bins_in_all() + Size{sizeof(Counts)});
  pieces_ = Buffer(context, (max_pieces(gridding_, sorting) + 1) * Size{sizeof(Piece)});
  if (const Size crowded = max_crowded_bins(gridding_, sorting); crowded > 0) {
    first_replicas_ = Buffer(context, 4 * sorting.bins_in_all());
    crowded_bins_ = Buffer(context, crowded * Size{sizeof(CrowdedBin)});
  }

  cub::DoubleBuffer<unsigned> keys;
  cub::DoubleBuffer<int> indices;
  std::size_t for_sort = 0;
  std::size_t for_scan = 0;
  cuda::check(
      cub::DeviceRadixSort::SortPairs(nullptr, for_sort, keys, indices,
                                      static_cast<int>(gridding_.points), 0, key_bits(sorting)),
      "sizing the sort");
  cuda::check(cub::DeviceScan::ExclusiveSum(
                  nullptr, for_scan, first_pieces_.data<int>(),
                  static_cast<int>(is_counted() ? key_count(sorting) + 1 : entries)),
              "sizing the scan");
  cub_workspace_ = Buffer(context, static_cast<Size>(std::max(for_sort, for_scan)));
}

Sorter::Counts* Sorter::device_counts() const {
  return reinterpret_cast<Counts*>(first_pieces_.data<int>() + sorting_.bins_in_all());
}

const unsigned* Sorter::sort_keys() {
  cudaStream_t stream = context_.stream();
  const Size padded = padded_count(gridding_);
  const int count = points_.given.count;
  cub::DoubleBuffer<unsigned> keys(keys_or_positions_.data<unsigned>(),
                                   keys_or_positions_.data<unsigned>() + padded);
  cub::DoubleBuffer<int> indices(indices_.data<int>(), keys_or_positions_.data<int>() + 2 * padded);
  launch(gridding_.precision == Precision::f32 ? make_keys<float> : make_keys<double>,
         thread_for_each(count), stream,
         KeyArgs{points_, keys.Current(), indices.Current(), nullptr,
                 &device_counts()->has_non_finite});
  std::size_t bytes = cub_workspace_.bytes();
  cuda::check(cub::DeviceRadixSort::SortPairs(cub_workspace_.data(), bytes, keys, indices, count, 0,
                                              key_bits(sorting_), stream),
              "sorting the points");
  if (indices.Current() != indices_.data<int>()) {
    cuda::check(cudaMemcpyAsync(indices_.data(), indices.Current(), Size{4} * count,
                                cudaMemcpyDefault, stream),
                "copying the sorted indices");
  }
  return keys.Current();
}

void Sorter::sum_prefixes(int* values, Size count) const {
  std::size_t bytes = cub_workspace_.bytes();
  cuda::check(cub::DeviceScan::ExclusiveSum(cub_workspace_.data(), bytes, values,
                                            static_cast<int>(count), context_.stream()),
              "a prefix sum");
}

const int* Sorter::sort_by_counting(const Array<void*, max_axes>& positions) {
  cudaStream_t stream = context_.stream();
  const bool is_f32 = gridding_.precision == Precision::f32;
  const Geometry geometry = thread_for_each(points_.given.count);
  int* ranks = counting_.data<int>() + padded_count(gridding_);
  int* counts = ranks + padded_count(gridding_);
  const KeyArgs args{points_, counting_.data<unsigned>(), ranks, counts,
                     &device_counts()->has_non_finite};
  cuda::fill_with_zeros(counts, 4 * (key_count(sorting_) + 1), stream);
  launch(is_f32 ? make_keys<float> : make_keys<double>, geometry, stream, args);
  sum_prefixes(counts, key_count(sorting_) + 1);
  launch(is_f32 ? place_points<float> : place_points<double>, geometry, stream,
         PlaceArgs{args, indices_.data<int>(), positions});
  return counts;
}

Sorter::Counts Sorter::list_pieces(const unsigned* keys, const int* key_starts) {
  cudaStream_t stream = context_.stream();
  const BinArgs args{points_,
                     static_cast<int>(sorting_.bins_in_all()),
                     keys,
                     key_starts,
                     bin_starts_.data<int>(),
                     first_pieces_.data<int>(),
                     pieces_.data<Piece>(),
                     first_replicas_.data<int>(),
                     crowded_bins_.data<CrowdedBin>(),
                     &device_counts()->crowded_bins,
                     &device_counts()->replicas};
  launch(find_bins, thread_for_each(args.bins + 1), stream, args);
  sum_prefixes(args.first_pieces, args.bins + 1);
  launch(cut_bins, thread_for_each(max_pieces(gridding_, sorting_)), stream, args);
  Counts counts{};
  context_.copy(&counts, device_counts(), sizeof(counts));
  return counts;
}

bool Sorter::sort(const GivenPoints& given) {
  points_ = {.sorting = sorting_,
             .given = given,
             .pieces = pieces_.data<Piece>(),
             .bin_starts = bin_starts_.data<int>(),
             .indices = indices_.data<int>(),
             .crowded_bins = crowded_bins_.data<CrowdedBin>()};
  if (!sorting_.sorts) {
    points_.piece_count = static_cast<int>(divide_up(given.count, sorting_.max_piece_points));
    return false;
  }
  if (!std::exchange(counts_are_zero_, false)) {
    cuda::fill_with_zeros(device_counts(), sizeof(Counts), context_.stream());
  }
  Array<void*, max_axes> positions{};
  for (int axis = given.first_axis; axis < max_axes; ++axis) {
    positions[axis] =
        keys_or_positions_.data() + (axis - given.first_axis) * position_bytes(gridding_);
    points_.positions[axis] = positions[axis];
  }
  const Counts counts = is_counted() ? list_pieces(nullptr, sort_by_counting(positions))
                                     : list_pieces(sort_keys(), nullptr);
  if (counts.has_non_finite != 0) {
    return false;
  }
  // `counts.pieces` need not be zero, since each sort overwrites it.
  counts_are_zero_ = counts.crowded_bins == 0;
  points_.piece_count = counts.pieces;
  points_.crowded_count = counts.crowded_bins;
  points_.replica_count = counts.replicas;
  for (int axis = given.first_axis; axis < max_axes && !is_counted(); ++axis) {
    launch(gridding_.precision == Precision::f32 ? store_positions<float> : store_positions<double>,
           thread_for_each(given.count), context_.stream(),
           PositionArgs{points_, axis, positions[axis]});
  }
  return true;
}

}  // namespace fftarena::kernels::nufft
