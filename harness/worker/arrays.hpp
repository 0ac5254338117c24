#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fftarena/array_workload.hpp>

namespace fftarena {

constexpr bool is_input(Use use) {
  return use == Use::input || use == Use::in_place;
}

constexpr bool is_output(Use use) {
  return use == Use::output || use == Use::in_place;
}

constexpr bool is_setup(Use use) {
  return use == Use::setup;
}

constexpr bool is_only_output(Use use) {
  return use == Use::output;
}

constexpr bool is_finish_output(Use use) {
  return use == Use::finish_output;
}

constexpr bool is_input_or_output(Use use) {
  return is_input(use) || is_output(use);
}

constexpr bool is_any(Use /*use*/) {
  return true;
}

/// A problem's arrays between guards, which variants take turns to use. Where they are on a device,
/// pinned host arrays are their mirror, and copies between the two are queued on its stream.
class Arrays {
 public:
  /// A mirror also serves variants that want pinned host memory.
  struct HostSide {
    HostSide(const std::vector<ArraySpec>& specs, Precision precision, Device* pin_for);

    std::vector<GuardedBuffer> buffers;
    /// The arrays that were used last.
    const Arrays* user = nullptr;
  };

  /// What the arrays are known to hold, so that it need not be loaded again.
  struct Knowledge {
    std::optional<const void*> setup;
    bool has_guards = false;
  };

  enum class Part : std::uint8_t { array, guards, all };

  /// `device` is null unless the arrays are on one. The arguments outlive it.
  Arrays(const std::vector<ArraySpec>& specs, HostSide& host, Device* device);

  [[nodiscard]] int count() const { return static_cast<int>(specs_.size()); }
  [[nodiscard]] const ArraySpec& spec(int array) const { return specs_[array]; }
  [[nodiscard]] Device* device() const { return device_; }
  [[nodiscard]] GuardedBuffer& host(int array) const { return host_.buffers[array]; }
  [[nodiscard]] HostArrays all_on_host() const { return host_.buffers; }
  /// What the variant gets.
  [[nodiscard]] const ArrayPlaces& places() const { return places_; }

  /// Call it before using the arrays. It is reset if other Arrays have used the same HostSide
  /// since.
  Knowledge& knowledge();

  /// With no device, these two do nothing.
  void upload(int array, Part part) const;
  void download(int array, Part part) const;

  /// Fills a part with poison where the variant sees it.
  void poison(int array, Part part) const;

  /// Runs `work`, which overwrites the `Use::setup` arrays. If the device has room, they are saved
  /// and restored by device-to-device copies, which do not disturb the host's caches.
  void setting_setup_aside(const std::function<void()>& work);

  /// The first write into a guard on the host's side, in a user's words.
  [[nodiscard]] std::optional<std::string> stray_write() const;

  /// Whether the device can make the memory past the end of any input inaccessible.
  [[nodiscard]] bool has_fences() const { return !fenced_.empty(); }
  void set_fences_closed(bool is_closed) const;

 private:
  /// In bytes from the array's start.
  struct Range {
    Size begin;
    Size bytes;
  };
  [[nodiscard]] std::vector<Range> ranges(int array, Part part) const;
  [[nodiscard]] DeviceAddress address(int array, Size offset) const;
  DeviceAddress allocate_image(Device& device, int array);

  const std::vector<ArraySpec>& specs_;
  HostSide& host_;
  Device* device_;
  std::vector<DeviceMemory> plain_;
  std::vector<std::unique_ptr<FencedMemory>> fenced_;
  /// By array. They are kept, so that nothing is freed just before a timed call.
  std::map<int, DeviceMemory> aside_;
  ArrayPlaces places_;
  Knowledge knowledge_;
};

}  // namespace fftarena
