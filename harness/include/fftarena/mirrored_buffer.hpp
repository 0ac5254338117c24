#pragma once

#include <fftarena/guarded_buffer.hpp>
#include <fftarena/variant.hpp>

namespace fftarena {

/// A guarded array on a device, with a copy in pinned host memory. `upload` and `download` are
/// queued on the device's stream. With no device, there is only the host array and they do nothing.
class MirroredBuffer {
 public:
  MirroredBuffer(Size bytes, std::uint64_t pattern, Device* device)
      : device_(device),
        host_(bytes, 0, pattern, device),
        image_(device != nullptr ? DeviceMemory(*device, host_.image_bytes()) : DeviceMemory()) {}

  [[nodiscard]] GuardedBuffer& host() { return host_; }
  [[nodiscard]] const GuardedBuffer& host() const { return host_; }

  /// What the variant gets.
  [[nodiscard]] std::byte* pointer() const {
    return device_ != nullptr ? device_->pointer(image_.at(host_.front_bytes())) : host_.data();
  }

  enum class Part : std::uint8_t { array, with_guards };

  void upload(Part part) const {
    if (const Size skipped = skipped_bytes(part); device_ != nullptr) {
      device_->upload(image_.at(skipped), host_.image() + skipped,
                      host_.image_bytes() - 2 * skipped);
    }
  }

  void download(Part part) const {
    if (const Size skipped = skipped_bytes(part); device_ != nullptr) {
      device_->download(host_.image() + skipped, image_.at(skipped),
                        host_.image_bytes() - 2 * skipped);
    }
  }

 private:
  static Size skipped_bytes(Part part) {
    return part == Part::array ? GuardedBuffer::guard_bytes : 0;
  }

  Device* device_;
  GuardedBuffer host_;
  DeviceMemory image_;
};

/// Why a device cannot hold MirroredBuffers of this many bytes in all. Empty if it can, or is null.
inline Refusal mirror_refusal(const Device* device, Size bytes) {
  if (device == nullptr) {
    return std::nullopt;
  }
  if (std::byte any{}; device->pointer({&any, 0}) == nullptr) {
    return "this suite passes pointers, and the device's memory has none";
  }
  return shortage(bytes, "device", device->free_bytes());
}

/// Delays the stream; call it before uploading an input. A plan that ignores the stream's order
/// would start before the clock does. With the delay it reads stale data, and is found wrong.
inline void delay_input(Device* device) {
  if (device != nullptr) {
    device->hold(1e-3);
  }
}

}  // namespace fftarena
