#include <fftarena/memory.hpp>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <limits>

#include "harness/core/system.hpp"

namespace fftarena {
namespace {

constexpr Size huge_page_bytes = 2 * mebibyte;

Size page_bytes() {
  return sysconf(_SC_PAGESIZE);
}

/// The lowest memory limit on this process's control group and its ancestors, in either version.
Size control_group_limit() {
  Size lowest = std::numeric_limits<Size>::max();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) {
      continue;
    }
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    auto group = std::filesystem::path(line.substr(line.find(":/") + 1)).relative_path();
    for (;; group = group.parent_path()) {
      std::ifstream file(root / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (Size limit = 0; file >> limit) {
        lowest = std::min(lowest, limit);
      }
      if (group.empty()) {
        break;
      }
    }
  }
  return lowest;
}

/// As `ulimit -v` sets it, which some batch systems do.
Size address_space_limit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return static_cast<Size>(std::min<rlim_t>(limit.rlim_cur, std::numeric_limits<Size>::max()));
}

}  // namespace

HostMemory::HostMemory(Size bytes, Device* pin_for) {
  const Size page = page_bytes();
  const Size usable = round_up(std::max<Size>(bytes, 1), page);
  if (std::byte* lent = pin_for != nullptr ? pin_for->lend_pinned(usable) : nullptr) {
    memory_ = {lent, Release{0, pin_for}};
    std::memset(lent, 0, usable);
    return;
  }
  const Size mapped = usable + 2 * page;
  void* mapping = mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    throw_errno("cannot map " + format_bytes(bytes) + " of host memory");
  }
  std::byte* memory = static_cast<std::byte*>(mapping) + page;
  memory_ = {memory, Release{mapped, nullptr}};
  if (mprotect(memory, usable, PROT_READ | PROT_WRITE) != 0) {
    throw_errno("cannot allocate " + format_bytes(bytes) + " of host memory");
  }
  // Advice only: huge pages are quicker to fault in and to pin.
  madvise(memory, usable, MADV_HUGEPAGE);
#pragma omp parallel for schedule(static) if (usable > 4 * huge_page_bytes)
  for (Size offset = 0; offset < usable; offset += page) {
    memory[offset] = std::byte{0};
  }
  if (pin_for != nullptr) {
    pin_for->pin(memory, usable);
    memory_.get_deleter().pinned_for = pin_for;
  }
}

void HostMemory::Release::operator()(std::byte* memory) const noexcept {
  if (pinned_for != nullptr) {
    pinned_for->unpin(memory);
  }
  if (mapped_bytes > 0) {
    munmap(memory - page_bytes(), mapped_bytes);
  }
}

DeviceMemory::DeviceMemory(Device& device, Size bytes) {
  if (bytes > 0) {
    memory_ = {device.allocate(bytes), Release{&device, bytes}};
    device.held_ += bytes;
    device.peak_ = std::max(device.peak_, device.held_);
  }
}

void DeviceMemory::Release::operator()(void* handle) const noexcept {
  device->release(handle);
  device->held_ -= bytes;
}

double device_copy_rate(Device& device, Size bytes) {
  bytes = std::min(bytes, device.free_bytes() / 4);
  const DeviceMemory from(device, bytes);
  const DeviceMemory to(device, bytes);
  // Some drivers give a buffer its memory only when it is first written.
  device.copy(from.at(0), to.at(0), bytes);
  device.copy(to.at(0), from.at(0), bytes);
  device.start_clock();
  device.copy(to.at(0), from.at(0), bytes);
  return 2 * static_cast<double>(bytes) / device.stop_clock();
}

void parallel_copy(std::byte* to, const std::byte* from, Size bytes) {
  if (bytes <= huge_page_bytes) {
    std::memcpy(to, from, bytes);
    return;
  }
  constexpr Size piece = 256 * kibibyte;
#pragma omp parallel for schedule(static)
  for (Size offset = 0; offset < bytes; offset += piece) {
    std::memcpy(to + offset, from + offset, std::min(piece, bytes - offset));
  }
}

Size total_host_bytes() {
  static const Size total = std::min(
      {sysconf(_SC_PHYS_PAGES) * page_bytes(), control_group_limit(), address_space_limit()});
  return total;
}

Size available_host_bytes() {
  const Size resident = system_bytes("/proc/self/status", "VmRSS").value_or(0);
  const Size available = system_bytes("/proc/meminfo", "MemAvailable").value_or(total_host_bytes());
  return std::min(available, total_host_bytes() - resident);
}

}  // namespace fftarena
