#include "harness/worker/floor.hpp"

#include <algorithm>

#include "harness/worker/timing.hpp"

namespace fftarena {

Floor::Floor(Numbers work, const std::map<std::string, Numbers>& ceilings,
             const std::string& device)
    : work_(std::move(work)) {
  std::erase_if(work_, [](const auto& item) { return item.second == 0; });
  for (const std::string& place : {device, std::string("host")}) {
    if (const auto found = ceilings.find(place); found != ceilings.end()) {
      at_start_.insert(found->second.begin(), found->second.end());
    }
  }
}

void Floor::read_link(Device& device, int samples) {
  // A shorter reading would measure latency, so small work gets one long reading in each round.
  constexpr Size least_bytes = 256 * mebibyte;
  constexpr Size most_bytes = 8 * gibibyte;
  for (const char* name : {ceiling::upload, ceiling::download, ceiling::two_way}) {
    if (!work_.contains(name)) {
      continue;
    }
    const auto bytes = static_cast<Size>(work_.at(name));
    for (int i = 0; i < (bytes < least_bytes ? 1 : samples); ++i) {
      readings_[name].push_back(
          device.measure_rate(name, std::clamp(bytes, least_bytes, most_bytes)));
    }
  }
}

Numbers Floor::rates() const {
  Numbers result;
  for (const auto& [name, amount] : work_) {
    if (readings_.contains(name)) {
      result[name] = median(readings_.at(name));
    } else if (at_start_.contains(name)) {
      result[name] = at_start_.at(name);
    }
  }
  return result;
}

std::optional<double> Floor::seconds() const {
  const Numbers known = rates();
  if (work_.empty() || known.size() < work_.size()) {
    return std::nullopt;
  }
  double total = 0;
  for (const auto& [name, amount] : work_) {
    total += amount / known.at(name);
  }
  return total;
}

}  // namespace fftarena
