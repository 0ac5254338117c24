#pragma once

// Tells a change of speed from noise. A run's own samples say little about the next run's: on a
// shared host, rounds that agree to 1% can be twice as slow a minute later. So the noise of a ratio
// has terms for what the samples cannot show.

#include <cstdint>
#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace fftarena {

/// Two records of the same thing, and the new one's time over the baseline's.
struct TimedPair {
  const Record* base;
  const Record* next;
  double base_seconds;
  double ratio;
};

struct SpeedChange {
  enum class Kind : std::uint8_t { none, faster, inconclusive, slower };

  Kind kind = Kind::none;
  /// The new time over the baseline's, past which a slowdown would be believed. It may be infinite.
  double believed_from = 1;
  /// For a user, unless the kind is none.
  std::string detail;
};

/// One for each pair. `min_ratio` is above 1.
std::vector<SpeedChange> judge_speeds(const std::vector<TimedPair>& pairs, double min_ratio);

}  // namespace fftarena
