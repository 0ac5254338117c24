#include "harness/worker/floor.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "harness/core/statistics.hpp"

namespace fftarena {
namespace {

/// How far real work can outrun a ceiling. The figures are generous, since a ceiling is itself a
/// measurement, and may have been taken on a busy machine.
struct Leeway {
  double speed_up;
  /// So many bytes may lie in caches, which are faster by the second factor.
  double cache_bytes = 0;
  double cache_speed_up = 1;
};

Leeway leeway_of(const std::string& name, int threads) {
  const double cores = omp_get_num_procs();
  // The host's ceilings were measured on the run's threads, and a variant may start more.
  const double unused = std::max(1.0, cores / threads);
  if (name == ceiling::host_copy) {
    return {4 * unused, static_cast<double>(max_host_cache_bytes()), 100 * unused};
  }
  if (name == ceiling::device_copy) {
    return {2, 256 * mebibyte, 16};
  }
  const bool is_link =
      name == ceiling::upload || name == ceiling::download || name == ceiling::two_way;
  // A suite's count of arithmetic is only the least that is known.
  return {is_link ? 3 : 10 * unused};
}

}  // namespace

Size max_host_cache_bytes() {
  // A CPU may have a last level for each few cores.
  const auto last_level = std::max<Size>(sysconf(_SC_LEVEL3_CACHE_SIZE), 32 * mebibyte);
  return last_level * std::max(8, omp_get_num_procs()) / 4;
}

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
  constexpr Size min_bytes = 256 * mebibyte;
  constexpr Size max_bytes = 8 * gibibyte;
  for (const char* name : {ceiling::upload, ceiling::download, ceiling::two_way}) {
    if (!work_.contains(name)) {
      continue;
    }
    const auto bytes = static_cast<Size>(work_.at(name));
    for (int i = 0; i < (bytes < min_bytes ? 1 : samples); ++i) {
      readings_[name].push_back(device.measure_rate(name, std::clamp(bytes, min_bytes, max_bytes)));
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

std::optional<std::string> Floor::objection(double measured_seconds, int threads) const {
  const auto floor = seconds();
  if (!floor) {
    return std::nullopt;
  }
  double min_seconds = 0;
  for (const auto& [name, rate] : rates()) {
    const Leeway leeway = leeway_of(name, threads);
    const double cached = std::min(work_.at(name), leeway.cache_bytes);
    min_seconds +=
        (cached / leeway.cache_speed_up + (work_.at(name) - cached) / leeway.speed_up) / rate;
  }
  if (measured_seconds >= min_seconds) {
    return std::nullopt;
  }
  return fmt::format("it is {:.0f} times as fast as its floor, and caches explain {:.0f} at most",
                     *floor / measured_seconds, *floor / min_seconds);
}

}  // namespace fftarena
