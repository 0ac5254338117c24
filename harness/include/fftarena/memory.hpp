#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <fftarena/device.hpp>

namespace fftarena {

/// Page-aligned host memory, resident from the start. It lies between two inaccessible pages,
/// unless the device's back end allocates it as pinned memory.
class HostMemory {
 public:
  HostMemory() = default;
  /// With a device, the memory is pinned for it.
  explicit HostMemory(Size bytes, Device* pin_for = nullptr);

  [[nodiscard]] std::byte* data() const { return memory_.get(); }

 private:
  struct Release {
    Size mapped_bytes;
    Device* pinned_for;
    void operator()(std::byte* memory) const noexcept;
  };
  std::unique_ptr<std::byte, Release> memory_{nullptr, Release{0, nullptr}};
};

/// Device memory that counts, byte for byte, towards its variant's `memory`.
class DeviceMemory {
 public:
  DeviceMemory() = default;
  DeviceMemory(Device& device, Size bytes);

  explicit operator bool() const { return memory_ != nullptr; }
  [[nodiscard]] DeviceAddress at(Size offset) const { return {memory_.get(), offset}; }
  /// For back ends whose handles are pointers.
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(memory_.get()); }

 private:
  struct Release {
    Device* device;
    Size bytes;
    void operator()(void* handle) const noexcept;
  };
  std::unique_ptr<void, Release> memory_{nullptr, Release{nullptr, 0}};
};

/// Waits for the copy, so the caller may free `values` as soon as it returns.
template <class Value>
DeviceMemory copy_to_device(Device& device, const std::vector<Value>& values) {
  const Size bytes = std::ssize(values) * Size{sizeof(Value)};
  DeviceMemory memory(device, bytes);
  device.upload(memory.at(0), values.data(), bytes);
  device.synchronize();
  return memory;
}

/// Measures `ceiling::device_copy` once, on at most this many bytes.
double device_copy_rate(Device& device, Size bytes);

/// memcpy, on all threads for large sizes.
void parallel_copy(std::byte* to, const std::byte* from, Size bytes);

/// The machine's memory, or this process's limit if that is lower.
Size total_host_bytes();

/// What this process can still take without swapping or being killed.
Size available_host_bytes();

}  // namespace fftarena
