#include "harness/worker/leak_watch.hpp"

#include <malloc.h>

#include <algorithm>
#include <bit>
#include <vector>

#include <fmt/format.h>

#include <fftarena/phases.hpp>

#include "harness/core/system.hpp"
#include "harness/worker/memory_watch.hpp"

namespace fftarena {
namespace {

constexpr int windows = 4;
/// CUDA's driver counts in pages of 2 MiB.
constexpr int executions_in_window = 2;
/// In each execution. The allocator's caches for each thread can grow by less, for a while.
constexpr Size min_leak_bytes = 16 * kibibyte;

/// The places in `Counts`.
constexpr std::size_t heap = 0;
constexpr std::size_t mappings = 1;
constexpr std::size_t declared = 2;
constexpr std::size_t driver = 3;

/// Untouched memory is not resident, so a leak shows only in what is allocated.
Size heap_bytes() {
  // The counts are ints in older C libraries, so this one wraps around at 4 GiB.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  const struct mallinfo use = mallinfo();
#pragma GCC diagnostic pop
  return static_cast<unsigned>(use.uordblks) + static_cast<unsigned>(use.hblkhd);
}

}  // namespace

LeakWatch::Counts LeakWatch::counts() const {
  const Size mapped = system_bytes("/proc/self/status", "VmData").value_or(0);
  return {heap_bytes(), mapped,
          device_ != nullptr ? device_->held_bytes() + device_->pooled_bytes() : 0,
          device_ != nullptr ? -device_->free_bytes() : 0};
}

void LeakWatch::observe(const Work& work) {
  const Counts before = counts();
  work();
  const Counts after = counts();
  for (std::size_t i = 0; i < growth_.size(); ++i) {
    growth_[i] += after[i] - before[i];
  }
}

std::optional<std::string> LeakWatch::find_leak(const Work& execute) {
  if (std::ranges::max(growth_) < min_leak_bytes) {
    return std::nullopt;
  }
  Counts min_growth;
  min_growth.fill(INT64_MAX);
  const Counts at_start = counts();
  std::vector<std::size_t> suspects{declared, driver, heap, mappings};
  for (int window = 0; window < windows && !suspects.empty(); ++window) {
    const Stopwatch watch;
    growth_ = {};
    for (int i = 0; i < executions_in_window; ++i) {
      execute();
    }
    std::erase_if(suspects, [&](std::size_t count) {
      min_growth[count] = std::min(min_growth[count], growth_[count]);
      return min_growth[count] < executions_in_window * min_leak_bytes ||
             (count == driver && is_device_shared(*device_, watch.seconds()));
    });
  }
  // What an execution takes may come back before the next one, as the stacks of threads do.
  const Counts at_end = counts();
  std::erase_if(suspects, [&](std::size_t count) {
    return at_end[count] - at_start[count] < windows * min_growth[count] / 2;
  });
  if (suspects.empty()) {
    return std::nullopt;
  }
  // Rounded, since an allocator adds headers and pages, and its caches come and go.
  const Size each = min_growth[suspects.front()] / executions_in_window;
  const Size grain = std::max<Size>(std::bit_floor<std::uint64_t>(each) / 8, 1);
  return fmt::format("it kept {} more of {} memory with each of {} executions",
                     format_bytes((each + grain / 2) / grain * grain),
                     suspects.front() <= mappings ? "host" : "device",
                     windows * executions_in_window);
}

}  // namespace fftarena
