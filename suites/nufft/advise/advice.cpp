#include "suites/nufft/advise/advice.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <fftarena/notation.hpp>
#include <fftarena/nufft/variant.hpp>

namespace fftarena::nufft {

bool Option::meets(const Need& need) const {
  const double rounding = precision == Precision::f32 ? need.f32_rounding : 0;
  return !measurement.timings.empty() &&
         std::hypot(measurement.error.value_or(HUGE_VAL), rounding) <= need.error;
}

Timing Option::total(const Need& need, const std::string& span) const {
  Timing timing = measurement.timings.at(span);
  const auto setting = measurement.seconds.find(phase::set_points);
  timing.seconds = static_cast<double>(need.executions) * timing.seconds +
                   (setting == measurement.seconds.end() ? 0 : setting->second);
  timing.min_seconds *= static_cast<double>(need.executions);
  return timing;
}

Advice advise(const std::vector<Option>& options, const Need& need, const std::string& span) {
  std::vector<Option> enough = options;
  std::erase_if(enough, [&](const Option& option) { return !option.meets(need); });
  std::ranges::stable_sort(enough, {}, [&](const Option& option) {
    const Timing timing = option.total(need, span);
    return timing.is_reliable ? timing.seconds : HUGE_VAL;
  });
  Advice advice;
  Timing best{HUGE_VAL};
  std::vector<std::string> named;
  for (const Option& option : enough) {
    const Timing timing = option.total(need, span);
    if (could_be_faster(timing, best)) {
      advice.undecided.push_back(option);
    } else if (timing.is_reliable && std::ranges::count(named, option.measurement.variant) == 0) {
      named.push_back(option.measurement.variant);
      if (!advice.best) {
        advice.best = option;
        best = timing;
      } else if (are_tied(timing, best)) {
        advice.ties.push_back(option);
      }
    }
  }
  return advice.undecided.empty() ? advice : Advice{{}, {}, advice.undecided};
}

std::optional<double> next_tolerance(const std::vector<Option>& tried, const Need& need) {
  // The reference is good to a hundredth of the tolerance, so a looser one could not show the
  // error.
  const std::vector<double> looser{1, 3, 10};
  const std::vector<double> tighter{1, 0.3, 0.1, 0.03, 0.01};
  const bool loosens = tried.empty() || tried.front().meets(need);
  const std::vector<double>& factors = loosens ? looser : tighter;
  if (tried.size() == factors.size() || (!tried.empty() && (tried.back().meets(need) != loosens ||
                                                            !tried.back().measurement.error))) {
    return std::nullopt;
  }
  const auto tolerance = parse_real(fmt::format("{:.2e}", need.error * factors[tried.size()]));
  return tolerance <= 0.1 ? tolerance : std::nullopt;
}

}  // namespace fftarena::nufft
