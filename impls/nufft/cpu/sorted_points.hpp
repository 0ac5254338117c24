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

  HostSortedPoints(const Bins& bins, Size count, int most_in_piece, int threads)
      : bins_(bins),
        most_in_piece_(most_in_piece),
        // Counters are not worth having for fewer points than there are bins.
        shares_(static_cast<int>(std::clamp<Size>(count / (bin_count(bins) + 4096), 1, threads))),
        points_(count),
        bin_of_(count) {}

  void sort(const GivenPoints& given) {
    std::vector<std::vector<int>> places(shares_, std::vector<int>(bin_count(bins_)));
    for_each_point([&](int share, int point) {
      int bin = 0;
      for (int axis = given.first_axis; axis < most_axes; ++axis) {
        bin = bin * bins_[axis].count +
              given.footprint<Real>(bins_, axis, point).first / bins_[axis].side;
      }
      bin_of_[point] = bin;
      ++places[share][bin];
    });

    pieces_.clear();
    for (int bin = 0, end = 0; bin < bin_count(bins_); ++bin) {
      const int begin = end;
      for (auto& counters : places) {
        end += std::exchange(counters[bin], end);
      }
      const auto count = static_cast<int>(divide_up(end - begin, most_in_piece_));
      for (int piece = 0; piece < count; ++piece) {
        pieces_.push_back(cut_piece(bin_corner(bins_, bin), begin, end, piece, count));
      }
    }

    for_each_point([&](int share, int point) {
      Point sorted{{}, point};
      for (int axis = given.first_axis; axis < most_axes; ++axis) {
        sorted.position[axis] = bins_[axis].pack<Real>(given.footprint<Real>(bins_, axis, point));
      }
      points_[places[share][bin_of_[point]]++] = sorted;
    });
  }

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }

 private:
  template <class Visit>
  void for_each_point(const Visit& visit) const {
#pragma omp parallel for num_threads(shares_)
    for (int share = 0; share < shares_; ++share) {
      const Piece range = cut_piece({}, 0, static_cast<int>(points_.size()), share, shares_);
      for (int point = range.begin; point < range.end; ++point) {
        visit(share, point);
      }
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
