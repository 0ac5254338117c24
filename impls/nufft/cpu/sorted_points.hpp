#pragma once

#include <utility>
#include <vector>

#include "impls/nufft/common/bins.hpp"

namespace fftarena::nufft {

/// Points in the order of their bins, by a counting sort in which each thread has a share of the
/// points and counters of its own.
template <class Real>
class HostSortedPoints {
 public:
  struct Point {
    Array<Position<Real>, most_axes> position;
    int index;
  };

  HostSortedPoints(const Bins& bins, Size total, int most_in_piece, int threads)
      : bins_(bins),
        most_in_piece_(most_in_piece),
        // Counters are not worth having for fewer points than there are bins.
        shares_(static_cast<int>(std::clamp<Size>(total / (bin_count(bins) + 4096), 1, threads))),
        points_(total),
        bin_of_(total) {}

  void sort(const GivenPoints& given) {
    std::vector<std::vector<int>> places(shares_, std::vector<int>(bin_count(bins_)));
#pragma omp parallel for num_threads(shares_)
    for (int share = 0; share < shares_; ++share) {
      count(given, range_of(share), places[share]);
    }

    pieces_.clear();
    for (int bin = 0, end = 0; bin < bin_count(bins_); ++bin) {
      const int begin = end;
      for (auto& counters : places) {
        end += std::exchange(counters[bin], end);
      }
      const auto parts = static_cast<int>(divide_up(end - begin, most_in_piece_));
      for (int piece = 0; piece < parts; ++piece) {
        pieces_.push_back(cut_piece(bin_corner(bins_, bin), begin, end, piece, parts));
      }
    }

#pragma omp parallel for num_threads(shares_)
    for (int share = 0; share < shares_; ++share) {
      place(given, range_of(share), places[share]);
    }
  }

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }

 private:
  [[nodiscard]] Piece range_of(int share) const {
    return cut_piece({}, 0, static_cast<int>(points_.size()), share, shares_);
  }

  // Folding is all rounding and fused products, which would else be calls of the C library.
  FFTARENA_FOR_EACH_PROCESSOR void count(const GivenPoints& given, Piece range,
                                         std::vector<int>& counters) {
    for (int point = range.begin; point < range.end; ++point) {
      int bin = 0;
      for (int axis = given.first_axis; axis < most_axes; ++axis) {
        bin = bin * bins_[axis].count +
              given.footprint<Real>(bins_, axis, point).first / bins_[axis].side;
      }
      bin_of_[point] = bin;
      ++counters[bin];
    }
  }

  FFTARENA_FOR_EACH_PROCESSOR void place(const GivenPoints& given, Piece range,
                                         std::vector<int>& places) {
    for (int point = range.begin; point < range.end; ++point) {
      Point sorted{{}, point};
      for (int axis = given.first_axis; axis < most_axes; ++axis) {
        sorted.position[axis] = bins_[axis].pack<Real>(given.footprint<Real>(bins_, axis, point));
      }
      points_[places[bin_of_[point]]++] = sorted;
    }
  }

  Bins bins_;
  int most_in_piece_;
  int shares_;
  std::vector<Point> points_;
  std::vector<int> bin_of_;
  std::vector<Piece> pieces_;
};

}  // namespace fftarena::nufft
