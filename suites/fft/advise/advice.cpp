#include "suites/fft/advise/advice.hpp"

#include <algorithm>
#include <cmath>

namespace fftarena::fft {
namespace {

constexpr double least_gain = 1.05;

/// The right option of one kind with the lowest cost.
template <class Cost>
std::optional<Choice> lowest(const std::vector<Option>& options, bool padded,
                             const std::string& span, const Cost& cost) {
  std::optional<Choice> best;
  for (const Option& option : options) {
    const auto timing = option.timing(span);
    if (timing && timing->is_reliable && option.is_padded == padded) {
      const Choice choice{option, timing->seconds, std::nullopt, timing->uncertainty};
      if (!best || cost(choice) < cost(*best)) {
        best = choice;
      }
    }
  }
  return best;
}

/// Adds its ties to the fastest of one kind, or takes it away and returns the rivals that cast
/// doubt.
std::vector<Option> weigh(std::optional<Choice>& best, const std::vector<Option>& options,
                          bool padded, const std::string& span) {
  const Timing own{best ? best->seconds : HUGE_VAL, best ? best->uncertainty : 0};
  std::vector<Option> doubtful;
  for (const Option& option : options) {
    const auto timing = option.timing(span);
    if (!timing || option.is_padded != padded) {
      continue;
    }
    if (could_be_faster(*timing, own)) {
      doubtful.push_back(option);
    } else if (best && timing->is_reliable && are_tied(*timing, own) &&
               (option.shape != best->option.shape ||
                option.measurement.variant != best->option.measurement.variant)) {
      best->ties.push_back(option);
    }
  }
  if (!doubtful.empty()) {
    best.reset();
  }
  return doubtful;
}

double to_first_result(const Choice& choice) {
  return choice.option.setup_seconds() + choice.seconds;
}

std::optional<Size> break_even(const Choice& choice, const Choice& rival) {
  if (to_first_result(choice) <= to_first_result(rival) && choice.seconds <= rival.seconds) {
    return 0;
  }
  const double saving = rival.seconds - choice.seconds;
  const double outlay = choice.option.setup_seconds() - rival.option.setup_seconds();
  return saving > 0 ? std::optional(static_cast<Size>(std::ceil(std::min(outlay / saving, 1e18))))
                    : std::nullopt;
}

}  // namespace

std::optional<Timing> Option::timing(const std::string& span) const {
  if (measurement.timings.contains(span)) {
    return measurement.timings.at(span);
  }
  return is_right() ? std::optional(Timing{measurement.seconds.at(span)}) : std::nullopt;
}

double Option::setup_seconds() const {
  return measurement.cold.at("plan") +
         std::max(0.0, measurement.cold.at("first") - measurement.seconds.at("execute"));
}

std::optional<double> Advice::gain() const {
  return exact && padded ? std::optional(exact->seconds / padded->seconds) : std::nullopt;
}

bool Advice::padding_pays() const {
  if (!exact || !padded) {
    return padded && undecided_exact.empty();
  }
  return exact->seconds / padded->seconds >= least_gain &&
         !are_tied({exact->seconds, exact->uncertainty}, {padded->seconds, padded->uncertainty});
}

Advice advise(const std::vector<Option>& options, const std::string& span) {
  const auto each = [](const Choice& choice) { return choice.seconds; };
  Advice advice{.exact = lowest(options, false, span, each),
                .padded = lowest(options, true, span, each),
                .quickest_start = std::nullopt};
  advice.undecided_exact = weigh(advice.exact, options, false, span);
  advice.undecided_padded = weigh(advice.padded, options, true, span);
  if (advice.undecided_exact.empty() && (advice.exact || advice.padded)) {
    advice.quickest_start = lowest(options, !advice.exact, span, to_first_result);
  }
  for (std::optional<Choice>* choice : {&advice.exact, &advice.padded, &advice.quickest_start}) {
    if (choice->has_value() && advice.quickest_start) {
      choice->value().repaid_after = break_even(choice->value(), *advice.quickest_start);
    }
  }
  return advice;
}

}  // namespace fftarena::fft
