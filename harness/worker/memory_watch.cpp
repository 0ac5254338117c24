#include "harness/worker/memory_watch.hpp"

#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include <fftarena/phases.hpp>

#include "harness/core/system.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {
namespace {

constexpr std::chrono::microseconds poll_interval(100);

Size status_bytes(const char* key) {
  return system_bytes("/proc/self/status", key).value_or(0);
}

/// Linux forgets the resident high-water mark when 5 is written here. Some sandboxes refuse.
bool reset_high_water_mark() {
  return (std::ofstream("/proc/self/clear_refs") << "5" << std::flush).good();
}

}  // namespace

bool is_device_shared(const Device& device, double seconds) {
  const Size free = device.free_bytes();
  for (const Stopwatch watch; watch.seconds() < std::max(2 * seconds, 0.2);) {
    std::this_thread::sleep_for(poll_interval);
    if (device.free_bytes() != free) {
      return true;
    }
  }
  return false;
}

MemoryWatch::MemoryWatch(Device* device) : device_(device) {
  // Otherwise a variant would reuse, unseen, what the one before it freed.
  malloc_trim(0);
  if (device_ != nullptr) {
    device_->trim();
  }
}

void MemoryWatch::observe(const std::function<void()>& work) {
  observe(work, INT64_MAX);
}

void MemoryWatch::observe(const std::function<void()>& work, const std::atomic<Size>& min_free) {
  Size declared_before = 0;
  Size free_before = 0;
  if (device_ != nullptr) {
    device_->reset_peak();
    declared_before = device_->held_bytes();
    free_before = device_->free_bytes();
  }
  const bool marked = reset_high_water_mark();
  const Size before = status_bytes("VmRSS") - status_bytes("RssFile");
  work();
  const Size files = status_bytes("RssFile");
  const Size after = status_bytes("VmRSS") - files;
  const Size highest = marked ? std::max(after, status_bytes("VmHWM") - files) : after;
  host_peak_ = std::max(host_peak_, host_held_ + highest - before);
  host_held_ += after - before;
  if (device_ != nullptr) {
    declared_peak_ =
        std::max(declared_peak_, declared_held_ + device_->peak_held_bytes() - declared_before);
    declared_held_ += device_->held_bytes() - declared_before;
    const Size free_after = device_->free_bytes();
    driver_peak_ =
        std::max(driver_peak_, driver_held_ + free_before - std::min<Size>(min_free, free_after));
    driver_held_ += free_before - free_after;
  }
}

void MemoryWatch::observe_closely(const std::function<void()>& work) {
  if (device_ == nullptr) {
    observe(work);
    return;
  }
  std::atomic<Size> min_polled = INT64_MAX;
  const auto poll = [&](const std::stop_token& stop) {
    try {
      while (!stop.stop_requested()) {
        min_polled = std::min<Size>(min_polled, device_->free_bytes());
        std::this_thread::sleep_for(poll_interval);
      }
    } catch (const std::exception&) {
      return;  // The same failure of the device reaches `work`, which reports it.
    }
  };
  std::jthread poller;
  try {
    poller = std::jthread(poll);
  } catch (const std::system_error& error) {
    throw Trouble(std::string("cannot start a thread: ") + error.what());
  }
  observe(work, min_polled);
}

Size MemoryWatch::device_bytes() const {
  return is_shared_ ? declared_peak_ : std::max(declared_peak_, driver_peak_);
}

}  // namespace fftarena
