#include "harness/worker/rounds.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/core/clock_noise.hpp"
#include "harness/core/host_load.hpp"
#include "harness/core/statistics.hpp"

namespace fftarena {
namespace {

constexpr double max_waiting_in_a_round = 0.1;
/// The parent takes a core for less when it reads a message, and a time slice is far longer.
constexpr double min_waited_seconds = 300e-6;

/// The median of all samples withstands one bad round.
constexpr int max_disturbed_rounds = 1;

double uncertainty_of(const std::vector<Round>& rounds, bool skips_disturbed) {
  std::vector<double> logs;
  std::vector<double> waits;
  bool depends_on_host = false;
  for (const Round& round : rounds) {
    if (!skips_disturbed || !round.is_disturbed()) {
      logs.push_back(std::log(std::max(median(round.samples), 1e-12)));
      waits.push_back(round.depends_on_host && round.wait * round.duration > min_waited_seconds
                          ? std::min(round.wait, max_waiting_in_a_round)
                          : 0);
      depends_on_host = depends_on_host || round.depends_on_host;
    }
  }
  const double seconds = std::exp(median(logs));
  const ClockNoise& clock = depends_on_host ? host_clock_noise : device_clock_noise;
  // Two standard deviations of one time, where the table has one of a ratio of two.
  const double between_runs = std::sqrt(2) * clock.of(seconds);
  return std::hypot(estimate_centre(logs, 0.025).half_width, between_runs, median(waits) / 2);
}

}  // namespace

bool Round::has_waited() const {
  return depends_on_host && wait > max_waiting_in_a_round && wait * duration > min_waited_seconds;
}

double Round::disturbance() const {
  return trouble ? HUGE_VAL : static_cast<double>(has_waited()) * wait;
}

std::vector<double> samples_of(const std::vector<Round>& rounds) {
  std::vector<double> samples;
  for (const Round& round : rounds) {
    samples.insert(samples.end(), round.samples.begin(), round.samples.end());
  }
  return samples;
}

Appraisal appraise(const std::vector<Round>& rounds, bool is_otherwise_idle) {
  std::vector<double> waits;
  std::vector<std::string> troubles;
  for (const Round& round : rounds) {
    if (round.trouble) {
      troubles.push_back(*round.trouble);
    } else if (round.has_waited()) {
      waits.push_back(round.wait);
    }
  }
  const auto disturbed = std::ssize(waits) + std::ssize(troubles);
  const bool is_clean = disturbed <= max_disturbed_rounds && disturbed < std::ssize(rounds);
  Appraisal result{{}, uncertainty_of(rounds, is_clean), false, {}};
  if (is_clean) {
    return result;
  }
  if (is_otherwise_idle && troubles.empty()) {
    result.own_waiting = median(waits);
    return result;
  }
  result.has_waited = troubles.empty();
  const std::string cause = troubles.empty()
                                ? "other processes ran, and " + waiting_text(median(waits))
                                : troubles.back();
  result.unreliable = fmt::format("in {} of {} rounds, {}", disturbed, rounds.size(), cause);
  return result;
}

}  // namespace fftarena
