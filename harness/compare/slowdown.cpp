#include "harness/compare/slowdown.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "harness/worker/sampler.hpp"
#include "harness/worker/timing.hpp"

namespace fftarena {
namespace {

/// The chance of any false alarm in one comparison, which Bonferroni's rule shares among its pairs.
constexpr double false_alarm_rate = 0.005;

/// Standard deviations of the logarithm of a ratio, between runs on a quiet machine.
struct Clock {
  double relative;
  double seconds;
};
constexpr Clock device_clock{.relative = 0.01, .seconds = 200e-9};
constexpr Clock host_clock{.relative = 0.03, .seconds = 20e-9};
constexpr double tuned_plan_noise = 0.1;

double square(double x) {
  return x * x;
}

/// The z above which a normal variable lies with this chance.
double normal_quantile(double chance) {
  double low = 0;
  double high = 40;
  for (int i = 0; i < 60; ++i) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) / 2 > chance ? low : high) = middle;
  }
  return high;
}

/// Of the logarithms of the rounds' medians. Samples within a round are not independent.
double variance_between_rounds(const std::vector<double>& samples) {
  const auto count = std::ssize(samples);
  const auto rounds = std::min<std::ptrdiff_t>(Sampler::rounds, count);
  if (rounds < 2) {
    return HUGE_VAL;
  }
  std::vector<double> logs(rounds);
  for (std::ptrdiff_t i = 0; i < rounds; ++i) {
    logs[i] = std::log(
        median({samples.begin() + count * i / rounds, samples.begin() + count * (i + 1) / rounds}));
  }
  const double mean = std::reduce(logs.begin(), logs.end()) / static_cast<double>(rounds);
  double sum = 0;
  for (const double value : logs) {
    sum += square(value - mean);
  }
  return sum / static_cast<double>(rounds - 1);
}

/// Half the range of the host's pace over both runs, without its outer twentieths.
double host_unrest(const std::vector<TimedPair>& pairs) {
  std::vector<double> paces;
  for (const auto [base, next] : pairs) {
    paces.insert(paces.end(), base->host_pace.begin(), base->host_pace.end());
    paces.insert(paces.end(), next->host_pace.begin(), next->host_pace.end());
  }
  std::ranges::sort(paces);
  const std::size_t outer = paces.size() / 20;
  return paces.empty() ? 0 : std::log(paces[paces.size() - 1 - outer] / paces[outer]) / 2;
}

double noise(const TimedPair& pair, double unrest) {
  const auto [base, next] = pair;
  const bool on_device = base->on_device && next->on_device;
  const Clock clock = on_device ? device_clock : host_clock;
  const bool tuned = base->is_tuned || next->is_tuned;
  return std::sqrt(variance_between_rounds(base->samples) + variance_between_rounds(next->samples) +
                   square(clock.relative) + square(clock.seconds / *base->execute) +
                   square(on_device ? 0 : unrest) + square(tuned ? tuned_plan_noise : 0));
}

}  // namespace

std::vector<SpeedChange> judge_speeds(const std::vector<TimedPair>& pairs, double least_ratio) {
  using Kind = SpeedChange::Kind;
  const double z = normal_quantile(false_alarm_rate / std::max<double>(1, pairs.size()));
  const double unrest = host_unrest(pairs);
  std::vector<SpeedChange> changes;
  changes.reserve(pairs.size());
  for (const TimedPair& pair : pairs) {
    const double ratio = *pair.next->execute / *pair.base->execute;
    const double bar = std::max(least_ratio, std::exp(z * noise(pair, unrest)));
    Kind kind = Kind::none;
    if (ratio > least_ratio) {
      kind = ratio > bar ? Kind::slower : Kind::inconclusive;
    } else if (1 / ratio > bar) {
      kind = Kind::faster;
    }
    changes.push_back({kind, bar});
  }
  return changes;
}

}  // namespace fftarena
