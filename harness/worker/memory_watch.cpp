#include "harness/worker/memory_watch.hpp"

#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "harness/core/system.hpp"

namespace fftarena {
namespace {

Size status_bytes(const char* key) {
  return system_bytes("/proc/self/status", key).value_or(0);
}

/// Linux forgets the resident high-water mark when 5 is written here. Some sandboxes refuse.
bool reset_high_water_mark() {
  return (std::ofstream("/proc/self/clear_refs") << "5" << std::flush).good();
}

}  // namespace

MemoryWatch::MemoryWatch(Device* device) : device_(device) {
  // Otherwise a variant would reuse, unseen, what the one before it freed.
  malloc_trim(0);
  if (device_ != nullptr) {
    device_->trim();
    device_->reset_peak();
    declared_before_ = device_->held_bytes();
    free_before_ = least_free_ = device_->free_bytes();
  }
}

void MemoryWatch::observe(const std::function<void()>& work) {
  const bool marked = reset_high_water_mark();
  const Size before = status_bytes("VmRSS") - status_bytes("RssFile");
  work();
  const Size files = status_bytes("RssFile");
  const Size after = status_bytes("VmRSS") - files;
  const Size highest = marked ? std::max(after, status_bytes("VmHWM") - files) : after;
  host_peak_ = std::max(host_peak_, host_held_ + highest - before);
  host_held_ += after - before;
  if (device_ != nullptr) {
    declared_peak_ = device_->peak_held_bytes() - declared_before_;
    least_free_ = std::min(least_free_, device_->free_bytes());
  }
}

void MemoryWatch::observe_closely(const std::function<void()>& work) {
  if (device_ == nullptr) {
    observe(work);
    return;
  }
  Size least_polled = free_before_;
  {
    const std::jthread poller([&](const std::stop_token& stop) {
      try {
        while (!stop.stop_requested()) {
          least_polled = std::min(least_polled, device_->free_bytes());
          std::this_thread::sleep_for(std::chrono::microseconds(100));
        }
      } catch (const std::exception&) {
        return;  // The same failure of the device reaches `work`, which reports it.
      }
    });
    observe(work);
  }
  least_free_ = std::min(least_free_, least_polled);
}

Size MemoryWatch::device_bytes() const {
  return std::max(declared_peak_, free_before_ - least_free_);
}

}  // namespace fftarena
