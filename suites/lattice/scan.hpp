#pragma once

#include <algorithm>
#include <cmath>

#include <fftarena/sizes.hpp>

namespace fftarena::lattice {

/// Fewer values do not repay threads.
inline constexpr Size threaded_values = 32768;

struct Deviation {
  /// In magnitude. A NaN counts as infinite.
  double largest = 0;
  /// The first that has it.
  Size position = 0;
  double sum_of_squares = 0;
};

/// Looks at `difference(i)` for each i below `count`.
template <class Difference>
Deviation scan(Size count, const Difference& difference) {
  Deviation all;
#pragma omp parallel if (count > threaded_values)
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

/// The least and greatest of some finite values.
struct Extremes {
  template <class Real>
  Extremes(const Real* values, Size count) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
#pragma omp parallel for reduction(min : low) reduction(max : high) if (count > threaded_values)
    for (Size i = 0; i < count; ++i) {
      low = std::min<double>(low, values[i]);
      high = std::max<double>(high, values[i]);
    }
    least = low;
    greatest = high;
  }

  [[nodiscard]] double range() const { return greatest - least; }
  [[nodiscard]] double magnitude() const { return std::max(-least, greatest); }
  /// v.
  [[nodiscard]] double normalise(double value) const {
    return range() > 0 ? (value - least) / range() : 0;
  }

  double least;
  double greatest;
};

}  // namespace fftarena::lattice
