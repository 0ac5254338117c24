#pragma once

// When one time beats another.

#include <cmath>

namespace fftarena {

/// A record's time, with its uncertainty.
struct Timing {
  double seconds = 0;
  /// Half the width of about a 95% interval of its logarithm.
  double uncertainty = 0;
  bool is_reliable = true;
  /// For an unreliable time: a lower bound on the time without the disturbance, or 0 if unknown.
  double min_seconds = 0;
};

/// Whether two reliable times differ by no more than their combined uncertainty.
inline bool are_tied(const Timing& a, const Timing& b) {
  return std::abs(std::log(a.seconds / b.seconds)) <= std::hypot(a.uncertainty, b.uncertainty);
}

/// Whether a rival with an unreliable time could be faster than `best`, so that there is no winner.
/// A disturbance also evicts caches and competes for execution units, which inflates the rival's
/// `min_seconds` too. So that bound is trusted only to a factor of 2.
inline bool could_be_faster(const Timing& rival, const Timing& best) {
  return !rival.is_reliable && rival.min_seconds < 2 * best.seconds;
}

}  // namespace fftarena
