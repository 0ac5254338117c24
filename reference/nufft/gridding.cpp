// The grid is cut into boxes, so that threads can share the work and it fits their caches. A thread
// works on a private copy of one box, padded to hold its points' footprints.

#include "reference/nufft/gridding.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <span>

namespace fftarena::reference::nufft {
namespace {

/// Missing axes come first, with one cell and a window that is 1 there.
using Triple = std::array<Index, 3>;

/// Some of the points of one box.
struct Task {
  Triple corner;
  std::span<const Index> points;
};

template <class Real>
class Boxes {
 public:
  explicit Boxes(const Gridding<Real>& gridding)
      : gridding_(gridding), missing_(3 - static_cast<int>(gridding.lengths.size())) {
    for (int axis = missing_; axis < 3; ++axis) {
      lengths_[axis] = gridding.lengths[axis - missing_];
      widths_[axis] = gridding.window.width;
      sides_[axis] = std::min(lengths_[axis], std::array<Index, 3>{24, 64, 4096}[missing_]);
      padded_[axis] = sides_[axis] + widths_[axis] - 1;
      counts_[axis] = (lengths_[axis] + sides_[axis] - 1) / sides_[axis];
    }
    sort();
  }

  [[nodiscard]] Index grid_cells() const { return lengths_[0] * lengths_[1] * lengths_[2]; }

  /// Calls `work(task, box)` on all threads. The box starts as zeros.
  template <class Work>
  void for_each_task(const Work& work) const {
#pragma omp parallel if (tasks_.size() > 1)
    {
      Values<Real> box;
#pragma omp for schedule(dynamic)
      for (const Task& task : tasks_) {
        box.assign(padded_[0] * padded_[1] * padded_[2], 0);
        work(task, box);
      }
    }
  }

  /// Calls `visit(row, in_box, in_grid, count)` for runs of cells that cover a box. Each lies in
  /// one row of the grid.
  template <class Visit>
  void for_each_run(const Task& task, const Visit& visit) const {
    for (Index row = 0; row < padded_[0] * padded_[1]; ++row) {
      const Index grid_row = (task.corner[0] + row / padded_[1]) % lengths_[0] * lengths_[1] +
                             (task.corner[1] + row % padded_[1]) % lengths_[1];
      for (Index done = 0; done < padded_[2];) {
        const Index column = (task.corner[2] + done) % lengths_[2];
        const Index count = std::min(padded_[2] - done, lengths_[2] - column);
        visit(grid_row, row * padded_[2] + done, grid_row * lengths_[2] + column, count);
        done += count;
      }
    }
  }

  /// Calls `visit(in_box, weight, weights)` for each row of the footprint of one of the task's
  /// `own` points. A cell's weight is `weight` times its entry in `weights`.
  template <class Visit>
  void for_each_row(const Task& task, const PerAxis<Turns>& own, std::size_t point,
                    const Visit& visit) const {
    std::array<std::array<Real, widest_window>, 3> weights{{{1}, {1}, {1}}};
    Triple start{};
    for (int axis = missing_; axis < 3; ++axis) {
      const auto [first, distance] = footprint(axis, own[axis - missing_][point]);
      start[axis] = first - task.corner[axis];
      for (Index i = 0; i < widths_[axis]; ++i) {
        weights[axis][i] = gridding_.window.at(distance + static_cast<Real>(i));
      }
    }
    for (Index a = 0; a < widths_[0]; ++a) {
      for (Index b = 0; b < widths_[1]; ++b) {
        visit(((start[0] + a) * padded_[1] + start[1] + b) * padded_[2] + start[2],
              weights[0][a] * weights[1][b], std::span(weights[2]).first(widths_[2]));
      }
    }
  }

 private:
  /// The first cell, and its distance from the point.
  [[nodiscard]] std::pair<Index, Real> footprint(int axis, Turns coordinate) const {
    const __uint128_t place = __uint128_t{coordinate} * static_cast<Turns>(lengths_[axis]);
    const auto fraction = static_cast<Turns>(place);
    const Index width = widths_[axis];
    const Index ahead = (fraction > (width % 2 == 0 ? 0 : Turns{1} << 63) ? 1 : 0) - width / 2;
    const Index first = (static_cast<Index>(place >> 64) + ahead) % lengths_[axis];
    return {first < 0 ? first + lengths_[axis] : first,
            static_cast<Real>(ahead) - static_cast<Real>(fraction) * Real{0x1p-64}};
  }

  void sort() {
    const Index total = std::ssize(gridding_.points[0]);
    auto box_of = zeros<Index>(total);
#pragma omp parallel for if (total > 4096)
    for (Index j = 0; j < total; ++j) {
      for (int axis = missing_; axis < 3; ++axis) {
        box_of[j] = box_of[j] * counts_[axis] +
                    footprint(axis, gridding_.points[axis - missing_][j]).first / sides_[axis];
      }
    }
    std::vector<Index> starts(counts_[0] * counts_[1] * counts_[2] + 1);
    for (const Index box : box_of) {
      ++starts[box];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    order_ = zeros<Index>(total);
    for (Index j = total - 1; j >= 0; --j) {
      order_[--starts[box_of[j]]] = j;
    }

    constexpr Index max_points = 16384;
    for (Index box = 0; box + 1 < std::ssize(starts); ++box) {
      const Triple corner{box / counts_[2] / counts_[1] * sides_[0],
                          box / counts_[2] % counts_[1] * sides_[1], box % counts_[2] * sides_[2]};
      for (Index first = starts[box]; first < starts[box + 1]; first += max_points) {
        tasks_.push_back({corner, std::span(order_).subspan(
                                      first, std::min(max_points, starts[box + 1] - first))});
      }
    }
  }

  const Gridding<Real>& gridding_;
  int missing_;
  Triple lengths_{1, 1, 1};
  Triple widths_{1, 1, 1};
  Triple sides_{1, 1, 1};
  Triple padded_{1, 1, 1};
  Triple counts_{1, 1, 1};
  std::vector<Index> order_;
  std::vector<Task> tasks_;
};

}  // namespace

template <class Real>
Values<Real> Gridding<Real>::spread(const Values<Real>& strengths) const {
  const Boxes<Real> boxes(*this);
  auto grid = zeros<std::complex<Real>>(boxes.grid_cells());
  std::vector<std::mutex> locks(4093);
  boxes.for_each_task([&](const Task& task, Values<Real>& box) {
    const auto own = pick_points(points, task.points);
    const auto own_strengths = pick(strengths, task.points);
    for (std::size_t j = 0; j < task.points.size(); ++j) {
      boxes.for_each_row(task, own, j,
                         [&](Index start, Real weight, std::span<const Real> weights) {
                           const std::complex<Real> value = own_strengths[j] * weight;
                           for (std::size_t i = 0; i < weights.size(); ++i) {
                             box[start + i] += value * weights[i];
                           }
                         });
    }
    boxes.for_each_run(task, [&](Index row, Index in_box, Index in_grid, Index count) {
      const std::scoped_lock lock(locks[row % locks.size()]);
      for (Index i = 0; i < count; ++i) {
        grid[in_grid + i] += box[in_box + i];
      }
    });
  });
  return grid;
}

template <class Real>
Values<Real> Gridding<Real>::interpolate(const Values<Real>& grid) const {
  const Boxes<Real> boxes(*this);
  auto result = zeros<std::complex<Real>>(std::ssize(points[0]));
  boxes.for_each_task([&](const Task& task, Values<Real>& box) {
    boxes.for_each_run(task, [&](Index /*row*/, Index in_box, Index in_grid, Index count) {
      std::copy_n(&grid[in_grid], count, &box[in_box]);
    });
    const auto own = pick_points(points, task.points);
    for (std::size_t j = 0; j < task.points.size(); ++j) {
      std::complex<Real> sum = 0;
      boxes.for_each_row(task, own, j,
                         [&](Index start, Real weight, std::span<const Real> weights) {
                           std::complex<Real> row = 0;
                           for (std::size_t i = 0; i < weights.size(); ++i) {
                             row += box[start + i] * weights[i];
                           }
                           sum += row * weight;
                         });
      result[task.points[j]] = sum;
    }
  });
  return result;
}

template struct Gridding<double>;
template struct Gridding<long double>;

}  // namespace fftarena::reference::nufft
