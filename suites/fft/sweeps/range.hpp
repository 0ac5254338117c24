#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fftarena/sizes.hpp>

namespace fftarena::fft {

/// Which of a range's lengths to take.
struct Selection {
  /// pow2, smooth, smooth7 and the like, or primes.
  std::optional<std::string> only;
  /// At most so many, spread evenly on a logarithmic scale.
  std::optional<Size> most;
};

/// The lengths of a range such as `1..4k`, in ascending order; never none. Throws UsageError.
std::vector<Size> range_lengths(const std::string& range, const Selection& selection);

/// Throws UsageError for more cases than one sweep may have.
void check_sweep_size(Size cases);

}  // namespace fftarena::fft
