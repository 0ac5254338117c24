#include "reference/nufft/direct_sums.hpp"

#include <algorithm>
#include <array>

namespace fftarena::reference::nufft {
namespace {

using Sum = std::complex<long double>;

/// exp(i k x) on each axis, for a block of points. Missing axes come first, and hold a single 1.
template <class Real>
class Waves {
 public:
  Waves(const PerAxis<Turns>& points, const PerAxis<Index>& wave_numbers)
      : points_(points), wave_numbers_(wave_numbers), missing_(3 - points.size()) {
    for (std::size_t axis = 0; axis < points.size(); ++axis) {
      lengths[missing_ + axis] = std::ssize(wave_numbers[axis]);
    }
  }

  /// Calls `use(first, count)` for each block, once its waves are computed.
  template <class Use>
  void for_each_block(const Use& use) {
    const Index total = std::ssize(points_[0]);
    const Index block = std::max<Index>(1, (1 << 20) / (lengths[0] + lengths[1] + lengths[2]));
    for (Index first = 0; first < total; first += block) {
      count_ = std::min(block, total - first);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        fill(axis, first);
      }
      use(first, count_);
    }
  }

  [[nodiscard]] std::complex<Real> at(int axis, Index position, Index point) const {
    return tables_[axis][position * count_ + point];
  }

  std::array<Index, 3> lengths{1, 1, 1};

 private:
  void fill(std::size_t axis, Index first) {
    Values<Real>& table = tables_[axis];
    table.assign(lengths[axis] * count_, 1);
    if (axis < missing_) {
      return;
    }
    const auto& numbers = wave_numbers_[axis - missing_];
    const auto& angles = points_[axis - missing_];
#pragma omp parallel for if (table.size() > 4096)
    for (Index i = 0; i < std::ssize(table); ++i) {
      table[i] = wave<Real>(numbers[i / count_], angles[first + i % count_]);
    }
  }

  const PerAxis<Turns>& points_;
  const PerAxis<Index>& wave_numbers_;
  std::size_t missing_;
  Index count_ = 0;
  std::array<Values<Real>, 3> tables_;
};

}  // namespace

template <class Real>
Values<double> type1_sums(const PerAxis<Turns>& points, Input strengths,
                          const PerAxis<Index>& wave_numbers) {
  Waves<Real> waves(points, wave_numbers);
  const std::array n = waves.lengths;
  std::vector<Sum> sums(n[0] * n[1] * n[2]);
  waves.for_each_block([&](Index first, Index count) {
#pragma omp parallel for if (std::ssize(sums) * count > 16384)
    for (Index mode = 0; mode < std::ssize(sums); ++mode) {
      const std::array k{mode / n[2] / n[1], mode / n[2] % n[1], mode % n[2]};
      Sum sum = 0;
      for (Index j = 0; j < count; ++j) {
        sum += std::complex<Real>(strengths[first + j]) * waves.at(0, k[0], j) *
               waves.at(1, k[1], j) * waves.at(2, k[2], j);
      }
      sums[mode] += sum;
    }
  });
  return {sums.begin(), sums.end()};
}

template <class Real>
Values<double> type2_sums(const PerAxis<Turns>& points, Input modes,
                          const PerAxis<Index>& wave_numbers) {
  Waves<Real> waves(points, wave_numbers);
  const std::array n = waves.lengths;
  Values<double> sums(points[0].size());
  waves.for_each_block([&](Index first, Index count) {
#pragma omp parallel for if (std::ssize(modes) * count > 16384)
    for (Index j = 0; j < count; ++j) {
      Sum sum = 0;
      for (Index row = 0; row < n[0] * n[1]; ++row) {
        const std::complex<Real> outer = waves.at(0, row / n[1], j) * waves.at(1, row % n[1], j);
        for (Index k = 0; k < n[2]; ++k) {
          sum += std::complex<Real>(modes[row * n[2] + k]) * outer * waves.at(2, k, j);
        }
      }
      sums[first + j] = std::complex<double>(sum);
    }
  });
  return sums;
}

template <class Real>
Values<double> type3_sums(const PerAxis<double>& points, Input strengths,
                          const PerAxis<double>& targets, int sign) {
  Values<double> sums(targets[0].size());
#pragma omp parallel for if (sums.size() * strengths.size() > 1024)
  for (std::size_t m = 0; m < sums.size(); ++m) {
    Sum sum = 0;
    for (std::size_t j = 0; j < strengths.size(); ++j) {
      std::complex<Real> term = strengths[j];
      for (std::size_t axis = 0; axis < points.size(); ++axis) {
        term *= wave_of_product<Real>(sign * targets[axis][m], points[axis][j]);
      }
      sum += term;
    }
    sums[m] = std::complex<double>(sum);
  }
  return sums;
}

template Values<double> type1_sums<double>(const PerAxis<Turns>&, Input, const PerAxis<Index>&);
template Values<double> type2_sums<double>(const PerAxis<Turns>&, Input, const PerAxis<Index>&);
template Values<double> type3_sums<double>(const PerAxis<double>&, Input, const PerAxis<double>&,
                                           int);
template Values<double> type1_sums<long double>(const PerAxis<Turns>&, Input,
                                                const PerAxis<Index>&);
template Values<double> type2_sums<long double>(const PerAxis<Turns>&, Input,
                                                const PerAxis<Index>&);
template Values<double> type3_sums<long double>(const PerAxis<double>&, Input,
                                                const PerAxis<double>&, int);

}  // namespace fftarena::reference::nufft
