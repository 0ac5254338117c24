#include "harness/compare/slowdown.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <fftarena/table.hpp>

#include "harness/core/clock_noise.hpp"
#include "harness/core/host_load.hpp"
#include "harness/core/statistics.hpp"

namespace fftarena {
namespace {

/// The chance of any false alarm in one comparison, which Bonferroni's rule shares among its pairs.
constexpr double false_alarm_rate = 0.005;

/// A standard deviation of the logarithm of a ratio.
constexpr double tuned_plan_noise = 0.1;
/// Load that slows the one-thread loop of `host_pace` slows memory-bound and parallel code more.
constexpr double pace_weight = 1.25;

/// Threads that take turns on a core pay a time slice at each barrier, so past this share of
/// waiting a time says nothing.
constexpr double max_waiting = 0.25;
/// Past this share, waiting explains a slowdown of any size.
constexpr double boundless_waiting = 0.75;

/// Load that `host_pace` and `host_wait` do not show never slows every round by this factor.
constexpr double gross_slowdown = 3;
constexpr double gross_slowdown_of_tuned_plan = 4;

/// A record counts as unchanged only if its noise would not hide a slowdown of this size.
constexpr double hidden_slowdown = 1.5;

double square(double x) {
  return x * x;
}

/// The medians of its rounds. Samples within a round are not independent.
std::vector<double> round_medians(const std::vector<double>& samples) {
  constexpr std::ptrdiff_t usual_rounds = 5;
  const auto count = std::ssize(samples);
  const auto rounds = std::min(usual_rounds, count);
  std::vector<double> medians(rounds);
  for (std::ptrdiff_t i = 0; i < rounds; ++i) {
    medians[i] =
        median({samples.begin() + count * i / rounds, samples.begin() + count * (i + 1) / rounds});
  }
  return medians;
}

double variance_between_rounds(const std::vector<double>& samples) {
  std::vector<double> logs = round_medians(samples);
  std::ranges::for_each(logs, [](double& value) { value = std::log(value); });
  return variance(logs);
}

/// The lowest and the highest, without the outer twentieths.
std::pair<double, double> inner_range(std::vector<double> values, double if_none) {
  if (values.empty()) {
    return {if_none, if_none};
  }
  std::ranges::sort(values);
  const std::size_t outer = values.size() / 20;
  return {values[outer], values[values.size() - 1 - outer]};
}

/// What the host's state adds to every time on it: how its pace ranged over both runs, and how long
/// the new run waited for cores. Waiting in the baseline cannot feign a slowdown.
double host_noise(const std::vector<TimedPair>& pairs) {
  std::vector<double> paces;
  std::vector<double> waits;
  for (const auto& [base, next, seconds, ratio] : pairs) {
    std::ranges::copy(base->times.host_pace, std::back_inserter(paces));
    std::ranges::copy(next->times.host_pace, std::back_inserter(paces));
    std::ranges::copy(next->times.host_wait, std::back_inserter(waits));
  }
  const auto [quickest, slowest] = inner_range(paces, 1);
  return std::hypot(pace_weight * std::log(slowest / quickest), inner_range(waits, 0).second / 2);
}

double median_or(const std::vector<double>& values, double if_none) {
  return values.empty() ? if_none : median(values);
}

/// Why its time cannot be set against another; empty if it can.
std::string objection_to(const Record& record) {
  if (record.times.unreliable) {
    return *record.times.unreliable;
  }
  const double wait = median_or(record.times.host_wait, 0);
  return wait > max_waiting ? waiting_text(wait) : "";
}

double noise(const TimedPair& pair, double host_deviation) {
  const auto& [base, next, seconds, ratio] = pair;
  const bool on_device = base->data == "device" && next->data == "device";
  const ClockNoise clock = on_device ? device_clock_noise : host_clock_noise;
  const bool tuned = base->is_tuned() || next->is_tuned();
  return std::sqrt(variance_between_rounds(base->times.samples) +
                   variance_between_rounds(next->times.samples) + square(clock.of(seconds)) +
                   square(on_device ? 0 : host_deviation) + square(tuned ? tuned_plan_noise : 0));
}

/// What is left of the ratio in the new run's best round, without all that its waiting and its
/// host's pace could explain. It is 0 where a disturbance has no known size.
double unexplained_ratio(const TimedPair& pair) {
  const auto& [base, next, seconds, ratio] = pair;
  const auto has_no_bound = [](const Record* record) {
    return record->times.unreliable && !record->times.min_seconds;
  };
  if (has_no_bound(base) || has_no_bound(next)) {
    return 0;
  }
  const double wait = median_or(next->times.host_wait, 0);
  const auto rounds = round_medians(next->times.samples);
  const double best = rounds.empty() ? ratio * seconds : std::ranges::min(rounds);
  const double undisturbed =
      next->times.min_seconds.value_or(wait < boundless_waiting ? best * (1 - wait) : 0);
  const double base_pace = median_or(base->times.host_pace, HUGE_VAL);
  return std::min(undisturbed, best) / seconds /
         std::max(1.0, median_or(next->times.host_pace, 0) / base_pace);
}

std::string percent_over_one(double ratio) {
  constexpr double hopeless = 100;
  return ratio < hopeless ? fmt::format("{:.0f}%", 100 * (ratio - 1)) : "any amount";
}

SpeedChange judge_speed(const TimedPair& pair, double min_ratio, double z, double host_deviation) {
  using Kind = SpeedChange::Kind;
  const double ratio = pair.ratio;
  const std::string old_objection = objection_to(*pair.base);
  const std::string new_objection = objection_to(*pair.next);
  const double deviation = new_objection.empty() ? noise(pair, host_deviation) : HUGE_VAL;
  const double bar = std::max(min_ratio, std::exp(z * deviation));
  const std::string text = fmt::format("it takes {:.2f} times as long", ratio);
  const bool is_tuned = pair.base->is_tuned() || pair.next->is_tuned();

  // A baseline that was disturbed was slower than it should have been, which feigns no slowdown.
  const bool may_be_too_fast = pair.base->times.unreliable && !pair.base->times.min_seconds;
  if (ratio > bar && !may_be_too_fast) {
    return {Kind::slower, bar, text};
  }
  if (const double left = unexplained_ratio(pair);
      left > std::max(min_ratio, is_tuned ? gross_slowdown_of_tuned_plan : gross_slowdown)) {
    return {
        Kind::slower, bar,
        fmt::format("{}, and {:.1f} times after all that the machine's load explains", text, left)};
  }
  const double paced =
      paced_by_queuing(ratio * pair.base_seconds, pair.next->times.queue_seconds.value_or(0));
  if (const double growth =
          paced / paced_by_queuing(pair.base_seconds, pair.base->times.queue_seconds.value_or(0));
      paced > ratio * pair.base_seconds && growth > std::max(min_ratio, hidden_slowdown)) {
    return {growth > gross_slowdown && !may_be_too_fast ? Kind::slower : Kind::inconclusive, bar,
            fmt::format("the host takes {} to queue its work, so a loop of executions takes {:.1f} "
                        "times as long",
                        format_seconds(pair.next->times.queue_seconds.value_or(0)), growth)};
  }
  if (!new_objection.empty() || !old_objection.empty()) {
    const bool is_new = !new_objection.empty();
    return {Kind::inconclusive, HUGE_VAL,
            fmt::format("its {} time is unreliable: {}", is_new ? "new" : "old",
                        is_new ? new_objection : old_objection)};
  }
  if (ratio > min_ratio) {
    return {Kind::inconclusive, bar, text + ", and noise could add " + percent_over_one(bar)};
  }
  if (1 / ratio > bar) {
    return {Kind::faster, bar, text};
  }
  if (const double worst = ratio * std::exp(2 * deviation);
      worst > std::max(hidden_slowdown, min_ratio)) {
    return {Kind::inconclusive, bar, "noise could hide a slowdown of " + percent_over_one(worst)};
  }
  return {Kind::none, bar, ""};
}

}  // namespace

std::vector<SpeedChange> judge_speeds(const std::vector<TimedPair>& pairs, double min_ratio) {
  const double z = normal_quantile(false_alarm_rate / std::max<double>(1, pairs.size()));
  const double host_deviation = host_noise(pairs);
  std::vector<SpeedChange> changes;
  changes.reserve(pairs.size());
  for (const TimedPair& pair : pairs) {
    changes.push_back(judge_speed(pair, min_ratio, z, host_deviation));
  }
  return changes;
}

}  // namespace fftarena
