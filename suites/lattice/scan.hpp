#pragma once

#include <algorithm>
#include <cmath>

#include <fftarena/sizes.hpp>

namespace fftarena::lattice {

/// Loops over fewer values than this run on one thread.
inline constexpr Size parallel_threshold = 32768;

struct Deviation {
  /// The largest magnitude. A NaN counts as infinite.
  double largest = 0;
  /// The first index with that magnitude.
  Size position = 0;
  double sum_of_squares = 0;
};

/// Reduces `difference(i)` over all i below `count`.
template <class Difference>
Deviation scan(Size count, const Difference& difference) {
  Deviation all;
#pragma omp parallel if (count > parallel_threshold)
  {
    Deviation own;
#pragma omp for nowait
    for (Size i = 0; i < count; ++i) {
      const double value = difference(i);
      const double size = std::isnan(value) ? HUGE_VAL : std::abs(value);
      own.sum_of_squares += size * size;
      if (size > own.largest) {
        own.largest = size;
        own.position = i;
      }
    }
#pragma omp critical
    {
      all.sum_of_squares += own.sum_of_squares;
      if (own.largest > all.largest ||
          (own.largest == all.largest && own.position < all.position)) {
        all.largest = own.largest;
        all.position = own.position;
      }
    }
  }
  return all;
}

/// The minimum and maximum of some finite values.
struct Extremes {
  template <class Real>
  Extremes(const Real* values, Size count) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
#pragma omp parallel for reduction(min : low) reduction(max : high) if (count > parallel_threshold)
    for (Size i = 0; i < count; ++i) {
      low = std::min<double>(low, values[i]);
      high = std::max<double>(high, values[i]);
    }
    min = low;
    max = high;
  }

  [[nodiscard]] double range() const { return max - min; }
  [[nodiscard]] double magnitude() const { return std::max(-min, max); }
  /// Maps [min, max] to [0, 1], as v is defined.
  [[nodiscard]] double normalise(double value) const {
    return range() > 0 ? (value - min) / range() : 0;
  }

  double min;
  double max;
};

}  // namespace fftarena::lattice
