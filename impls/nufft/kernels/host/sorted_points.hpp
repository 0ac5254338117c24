#pragma once

#include <omp.h>

#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "impls/nufft/kernels/bins.hpp"

namespace fftarena::kernels::nufft {

/// Points in the order of their bins, by a counting sort in which each thread has a share of the
/// points and counters of its own.
template <class Real>
class HostSortedPoints {
 public:
  struct Point {
    Array<Position<Real>, max_axes> position;
    int index;
  };

  /// A bin may be crowded if more than `max_sum_terms` footprints start on one of its cells.
  HostSortedPoints(Context& context, const Bins& bins, Size total, int max_piece_points,
                   int max_sum_terms)
      : bins_(bins),
        max_piece_points_(max_piece_points),
        max_sum_terms_(max_sum_terms),
        threads_(context.threads()),
        // A thread's counters pay only if it has more points than there are bins.
        shares_(static_cast<int>(std::clamp<Size>(total / (bin_count(bins) + 4096), 1, threads_))),
        points_(context, total * Size{sizeof(Point)}),
        bin_of_(context, total * Size{sizeof(int)}) {}

  /// Returns false, and sorts nothing, if a coordinate is not finite.
  bool sort(const GivenPoints& given) {
    const auto range_of = [&](int share) { return cut_piece({}, 0, given.count, share, shares_); };
    std::vector<std::vector<int>> places(shares_, std::vector<int>(bin_count(bins_)));
    bool is_finite = true;
#pragma omp parallel for num_threads(shares_) reduction(&& : is_finite)
    for (int share = 0; share < shares_; ++share) {
      is_finite = is_finite && count(given, range_of(share), places[share]);
    }
    if (!is_finite) {
      return false;
    }

    pieces_.clear();
    std::vector<Piece> full_bins;
    for (int bin = 0, end = 0; bin < bin_count(bins_); ++bin) {
      const int begin = end;
      for (auto& counters : places) {
        end += std::exchange(counters[bin], end);
      }
      if (end == begin) {
        continue;
      }
      const Piece whole{bin_corner(bins_, bin), begin, end};
      // A tile sums the points of a piece, and the grid sums the pieces.
      const int parts = part_count(whole);
      if (std::max<Size>(divide_up(end - begin, parts), parts) > max_sum_terms_) {
        full_bins.push_back(whole);
      } else {
        cut(whole, parts, pieces_);
      }
    }

#pragma omp parallel for num_threads(shares_)
    for (int share = 0; share < shares_; ++share) {
      place(given, range_of(share), places[share]);
    }
    cut_full_bins(full_bins);
    if (given.first_axis == 0) {
      sort_pieces();
    }
    return true;
  }

  [[nodiscard]] const Point* points() const { return points_.data<Point>(); }
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  /// The pieces of crowded bins, which are few and of any length. They are not among `pieces`.
  [[nodiscard]] const std::vector<Piece>& crowded_pieces() const { return crowded_pieces_; }

 private:
  [[nodiscard]] int part_count(const Piece& bin) const {
    return static_cast<int>(divide_up(bin.end - bin.begin, max_piece_points_));
  }

  static void cut(const Piece& bin, int parts, std::vector<Piece>& pieces) {
    for (int piece = 0; piece < parts; ++piece) {
      pieces.push_back(cut_piece(bin.corner, bin.begin, bin.end, piece, parts));
    }
  }

  /// For the bins that have enough points to be crowded. The points must be sorted already.
  void cut_full_bins(const std::vector<Piece>& bins) {
    std::vector<char> crowded(bins.size());
    // Allocated here, since an exception cannot leave a parallel region.
    const Size cells = bins.empty() ? 0 : Size{bins_[0].side} * bins_[1].side * bins_[2].side;
    std::vector counters(shares_, std::vector<int>(cells));
#pragma omp parallel for num_threads(shares_) schedule(dynamic) if (bins.size() > 1)
    for (std::size_t i = 0; i < bins.size(); ++i) {
      crowded[i] = is_crowded(bins[i], counters[omp_get_thread_num()]);
    }
    crowded_pieces_.clear();
    for (std::size_t i = 0; i < bins.size(); ++i) {
      if (crowded[i] != 0) {
        cut(bins[i], std::min({part_count(bins[i]), threads_, max_sum_terms_}), crowded_pieces_);
      } else {
        cut(bins[i], part_count(bins[i]), pieces_);
      }
    }
  }

  [[nodiscard]] bool is_crowded(const Piece& bin, std::vector<int>& counters) const {
    std::ranges::fill(counters, 0);
    for (const Point& point : std::span(points() + bin.begin, points() + bin.end)) {
      int cell = 0;
      for (int axis = 0; axis < max_axes; ++axis) {
        cell = cell * bins_[axis].side + bins_[axis].cell(point.position[axis]);
      }
      if (++counters[cell] > max_sum_terms_) {
        return true;
      }
    }
    return false;
  }

  /// In three dimensions a tile exceeds the L1 cache. So each piece is sorted into pencils of 2 x 2
  /// cells along the slowest axis, and a footprint then lies mostly where the one before did.
  void sort_pieces() {
    constexpr Cell shifts{{0, 1, 1}};
    Cell counts;
    for (int axis = 0; axis < max_axes; ++axis) {
      counts[axis] = ((bins_[axis].side - 1) >> shifts[axis]) + 1;
    }
    const auto key = [&](const Point& point) {
      const auto cell = [&](int axis) {
        return bins_[axis].cell(point.position[axis]) >> shifts[axis];
      };
      return (cell(1) * counts[2] + cell(2)) * counts[0] + cell(0);
    };
    int longest = 0;
    for (const Piece& piece : pieces_) {
      longest = std::max(longest, piece.end - piece.begin);
    }
    std::vector copies(shares_, std::vector<Point>(longest));
    std::vector counters(shares_, std::vector<int>(Size{counts[0]} * counts[1] * counts[2]));
#pragma omp parallel for num_threads(shares_) schedule(dynamic, 4)
    for (const Piece& piece : pieces_) {
      std::vector<int>& places = counters[omp_get_thread_num()];
      // So few points hardly overlap.
      if (piece.end - piece.begin < std::ssize(places) / 16) {
        continue;
      }
      const auto copy = std::span(copies[omp_get_thread_num()]).first(piece.end - piece.begin);
      std::copy_n(points() + piece.begin, copy.size(), copy.begin());
      std::ranges::fill(places, 0);
      for (const Point& point : copy) {
        ++places[key(point)];
      }
      std::exclusive_scan(places.begin(), places.end(), places.begin(), piece.begin);
      Point* all = points_.data<Point>();
      for (const Point& point : copy) {
        all[places[key(point)]++] = point;
      }
    }
  }

  // Folding uses rint, ceil and fma. Without AVX2 and FMA, each is a call of the C library.
  FFTARENA_FOR_EACH_PROCESSOR bool count(const GivenPoints& given, Piece range,
                                         std::vector<int>& counters) {
    int* bin_of = bin_of_.data<int>();
    for (int point = range.begin; point < range.end; ++point) {
      int bin = 0;
      for (int axis = given.first_axis; axis < max_axes; ++axis) {
        if (!std::isfinite(given.at<Real>(axis, point))) {
          return false;
        }
        bin = bin * bins_[axis].count +
              given.footprint<Real>(bins_, axis, point).first / bins_[axis].side;
      }
      bin_of[point] = bin;
      ++counters[bin];
    }
    return true;
  }

  FFTARENA_FOR_EACH_PROCESSOR void place(const GivenPoints& given, Piece range,
                                         std::vector<int>& places) {
    const int* bin_of = bin_of_.data<int>();
    auto* all = points_.data<Point>();
    for (int point = range.begin; point < range.end; ++point) {
      Point sorted{{}, point};
      for (int axis = given.first_axis; axis < max_axes; ++axis) {
        sorted.position[axis] = bins_[axis].pack<Real>(given.footprint<Real>(bins_, axis, point));
      }
      all[places[bin_of[point]]++] = sorted;
    }
  }

  Bins bins_;
  int max_piece_points_;
  int max_sum_terms_;
  int threads_;
  int shares_;
  Buffer points_;
  Buffer bin_of_;
  std::vector<Piece> pieces_;
  std::vector<Piece> crowded_pieces_;
};

}  // namespace fftarena::kernels::nufft
