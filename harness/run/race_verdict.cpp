#include "harness/run/race_verdict.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/core/statistics.hpp"

namespace fftarena {
namespace {

/// The chance that one look at the interval misleads on one side, which Bonferroni's rule shares
/// among a command's races. It is looked at after each restart, so the chance of a wrong verdict
/// for a build that is right at the threshold is some times as large.
constexpr double chance_of_a_look = 0.0025;

/// A coarse clock can give the same ratio every time.
constexpr double min_half_width = 0.002;

/// A coarse clock may also have seen no time pass.
constexpr double min_leg_seconds = 1e-9;

}  // namespace

void RaceTally::Figures::add(const std::vector<TimePair>& some) {
  std::vector<double> ratios;
  std::vector<double> bases;
  for (const TimePair& pair : some) {
    bases.push_back(std::max(pair.base, min_leg_seconds));
    ratios.push_back(std::log(std::max(pair.next, min_leg_seconds) / bases.back()));
  }
  logs.push_back(median(ratios));
  base_seconds.push_back(median(bases));
  pairs += some.size();
}

void RaceTally::add(const Restart& restart) {
  ++restarts_;
  all_.add(restart.pairs);
  std::vector<TimePair> usable = restart.pairs;
  std::erase_if(usable, [&](const TimePair& pair) {
    return pair.is_disturbed && !restart.is_otherwise_idle;
  });
  if (!restart.trouble.empty()) {
    trouble_ = restart.trouble;
  } else if (usable.size() >= std::min<std::size_t>(2, restart.pairs.size())) {
    usable_.add(usable);
  }
}

bool RaceTally::is_too_noisy() const {
  return 2 * std::ssize(usable_.logs) < restarts_;
}

std::optional<std::pair<double, double>> RaceTally::interval() const {
  if (std::ssize(usable_.logs) < min_restarts) {
    return std::nullopt;
  }
  const auto [centre, half_width] =
      estimate_centre(usable_.logs, chance_of_a_look / static_cast<double>(races_));
  // The upper bound keeps the ends finite.
  const double reach = std::clamp(half_width, min_half_width, 10.0);
  return std::pair(std::exp(centre - reach), std::exp(centre + reach));
}

std::string RaceTally::verdict() const {
  const auto [low, high] = interval().value_or(std::pair(0.0, HUGE_VAL));
  if (low > threshold_) {
    return "slower";
  }
  if (high < threshold_) {
    return high < 1 / threshold_ ? "faster" : "unchanged";
  }
  return "inconclusive";
}

RaceResult RaceTally::result(const std::string& against) const {
  const Figures& figures = usable_.logs.empty() ? all_ : usable_;
  const double ratio = std::exp(estimate_centre(figures.logs, chance_of_a_look).value);
  const double base_seconds = median(figures.base_seconds);
  const auto ends = interval();
  RaceResult race{.against = against,
                  .verdict = verdict(),
                  .ratio = ratio,
                  .threshold = threshold_,
                  .restarts = std::ssize(figures.logs),
                  .pairs = static_cast<Size>(figures.pairs),
                  .base_seconds = base_seconds,
                  .new_seconds = base_seconds * ratio};
  if (ends) {
    std::tie(race.low, race.high) = *ends;
  }
  const auto lost = restarts_ - std::ssize(usable_.logs);
  if (verdict() != "inconclusive") {
    return race;
  }
  if (ends && !is_too_noisy()) {
    race.reason = fmt::format(
        "after {} restarts, the interval still holds the threshold of {:.4g}; a larger "
        "--time-budget narrows it",
        restarts_, threshold_);
  } else {
    race.reason =
        fmt::format("in {} of {} restarts, {}", lost, restarts_,
                    has_met_trouble() ? trouble_
                                      : "other processes kept its threads waiting; race on a "
                                        "quieter machine, or with --threads 1");
  }
  return race;
}

}  // namespace fftarena
