#include "harness/cli/standings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/results/record.hpp"

namespace fftarena {

std::vector<std::string> sort_into_standings(std::vector<Json>& records) {
  std::ranges::stable_sort(records, {}, [](const Json& record) {
    if (!record.contains("seconds")) {
      return std::pair(2, 0.0);
    }
    const Timing timing = timing_of(record);
    return std::pair(timing.is_reliable ? 0 : 1, timing.seconds);
  });
  std::vector<Timing> timings;
  for (const Json& record : records) {
    if (record.contains("seconds")) {
      timings.push_back(timing_of(record));
    }
  }
  const auto leads = [&](const Timing& one) {
    return one.is_reliable && are_tied(one, timings.front());
  };
  const auto could_beat_best = [&](const Timing& one) {
    return could_be_faster(one, timings.front());
  };
  const char* lead = std::ranges::count_if(timings, leads) > 1 ? "tie" : "fastest";
  if (std::ranges::any_of(timings, could_beat_best)) {
    lead = "undecided";
  }
  std::vector<std::string> standings(records.size(), "-");
  for (std::size_t i = 0; i < timings.size(); ++i) {
    const double ratio = timings[i].seconds / timings.front().seconds;
    if (!timings[i].is_reliable) {
      standings[i] = "unreliable";
    } else if (timings.size() > 1) {
      standings[i] = leads(timings[i]) ? lead : fmt::format("{:.{}f}x", ratio, ratio < 10 ? 2 : 0);
    }
  }
  return standings;
}

}  // namespace fftarena
