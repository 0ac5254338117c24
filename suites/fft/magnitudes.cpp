#include "suites/fft/magnitudes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

namespace fftarena::fft {
namespace {

bool has_narrow_range(const Problem& problem) {
  return problem.precision == Precision::f16;
}

/// The ceiling of log2 N.
int level_count(const Problem& problem) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(problem.logical_points() - 1)));
}

/// The amplitude of noise whose unscaled answer is about 2^exponent. Its peak is up to 5 times
/// that.
double amplitude_for(const Problem& problem, int exponent) {
  return std::ldexp(1.0, exponent - (level_count(problem) + 1) / 2);
}

}  // namespace

double smallest_safe_value(Precision precision) {
  const PrecisionTraits traits = precision_traits(precision);
  // Code may flush subnormal numbers to zero, so rounding errors must be normal numbers too. In f16
  // that would leave no range, and no hardware flushes them.
  return traits.min_normal() / (precision == Precision::f16 ? 1 : traits.epsilon());
}

double noise_amplitude(const Problem& problem) {
  const bool divides_by_n =
      problem.norm == Problem::Norm::forward || problem.norm == Problem::Norm::backward;
  return has_narrow_range(problem) ? std::min(1.0, amplitude_for(problem, divides_by_n ? 10 : 7))
                                   : 1;
}

double large_factor(const Problem& problem) {
  if (has_narrow_range(problem)) {
    return amplitude_for(problem, 11) / noise_amplitude(problem);
  }
  // Bluestein's algorithm may multiply a value by the square of the length on the way. The rest is
  // room for tricks such as splitting a number into halves.
  const auto bits =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(problem.logical_points())));
  return std::ldexp(1.0, precision_traits(problem.precision).max_exponent - 2 * bits - 16);
}

double small_factor(const Problem& problem) {
  return (has_narrow_range(problem) ? 0x1p4 : 0x1p13) * smallest_safe_value(problem.precision) /
         noise_amplitude(problem);
}

double wave_amplitude(const Problem& problem) {
  return has_narrow_range(problem) ? std::min(1.0, std::ldexp(1.0, 12 - level_count(problem))) : 1;
}

Refusal range_refusal(const Problem& problem) {
  const long double gain = std::sqrt(problem.logical_points()) * problem.scale();
  if (noise_amplitude(problem) * std::min(1.0L, gain) >= smallest_safe_value(problem.precision)) {
    return std::nullopt;
  }
  return fmt::format("{} lacks the range for both the sums and the answer of {} points",
                     to_string(problem.precision), problem.logical_points());
}

}  // namespace fftarena::fft
