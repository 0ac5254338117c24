#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <fftarena/interface.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena {

/// A ceiling is a peak rate of the machine. Every run measures these bandwidths, in bytes a second.
/// A copy counts the bytes read plus the bytes written; `two_way` is the rate in each direction
/// during a simultaneous upload and download.
namespace ceiling {
inline constexpr const char* host_copy = "host_copy";
inline constexpr const char* device_copy = "device_copy";
inline constexpr const char* upload = "upload";
inline constexpr const char* download = "download";
inline constexpr const char* two_way = "two_way";
}  // namespace ceiling

/// A place in device memory. The handle is the allocation's: a device pointer with CUDA, and a
/// cl_mem with OpenCL.
struct DeviceAddress {
  void* handle = nullptr;
  Size offset = 0;
};

class ArrayArithmetic;

/// Device memory whose last pages can be made inaccessible, to catch reads past an array's end.
class FencedMemory : public Interface {
 public:
  [[nodiscard]] virtual DeviceAddress start() const = 0;
  /// Call it only while the device is idle. A kernel that touches the closed pages faults, which
  /// may leave the device unusable for the whole process.
  virtual void set_closed(bool is_closed) = 0;
};

/// An accelerator, with the one stream on which plans work and are timed. A back end's module
/// implements it, so the harness links no vendor's library. Every failure is an exception.
class Device : public Interface {
 public:
  /// What context.json says of the device. It includes "name".
  [[nodiscard]] virtual Strings describe() const = 0;

  /// A cudaStream_t, or a cl_command_queue.
  [[nodiscard]] virtual void* stream() const = 0;

  /// Null for a back end whose handles are not pointers.
  [[nodiscard]] virtual std::byte* pointer(DeviceAddress address) const {
    return static_cast<std::byte*>(address.handle) + address.offset;
  }

  /// The driver's own count if it has one, so that allocations which bypass DeviceMemory show too.
  /// Thread-safe.
  [[nodiscard]] virtual Size free_bytes() const = 0;

  /// Releases unused memory from the back end's pools, so that its next use shows in `free_bytes`.
  virtual void trim() {}

  /// The bytes that are in use from those pools.
  [[nodiscard]] virtual Size pooled_bytes() const { return 0; }

  /// These five queue their work on the stream.
  virtual void upload(DeviceAddress to, const void* from, Size bytes) = 0;
  virtual void download(void* to, DeviceAddress from, Size bytes) = 0;
  virtual void copy(DeviceAddress to, DeviceAddress from, Size bytes) = 0;
  virtual void flush_cache() = 0;
  /// Keeps the stream busy for this long, so that the host can queue more work behind it.
  virtual void hold(double seconds) = 0;

  /// Waits for the stream, and for nothing else.
  virtual void synchronize() = 0;

  /// Each records an event on the stream. `stop_clock` waits for its event, and returns the seconds
  /// between the two.
  virtual void start_clock() = 0;
  virtual double stop_clock() = 0;

  /// Measures `device_copy`, `upload`, `download` or `two_way` once, with a plain copy of about
  /// this many bytes.
  virtual double measure_rate(const std::string& ceiling, Size bytes) = 0;

  /// As `stop_clock`, but `queue_more` is called between recording the event and waiting for it.
  virtual double stop_clock_before(const std::function<void()>& queue_more) {
    const double seconds = stop_clock();
    queue_more();
    return seconds;
  }

  /// Blocks the stream until the host calls `stop_clock`, so that the device's time excludes the
  /// host's time to queue the work. The gate opens by itself after `timeout` seconds, since a plan
  /// that synchronises would deadlock otherwise. A back end with no gate just delays the stream.
  virtual void close_gate(double /*timeout*/) { hold(100e-6); }
  /// After the clock has been stopped: false if the last gate timed out.
  [[nodiscard]] virtual bool gate_held() const { return true; }

  /// Called right after timed work. Returns a message if something is slowing the device, such as
  /// thermal throttling or another process. It may use the stream for a few milliseconds.
  virtual std::optional<std::string> disturbance() { return std::nullopt; }

  /// Waits for all of this process's work on the device, where the back end can.
  virtual void synchronize_all() { synchronize(); }

  /// Null if the back end has none. The harness then computes on the host, and copies the arrays.
  virtual ArrayArithmetic* arithmetic() { return nullptr; }

  /// `open_bytes`, a multiple of 256, are always accessible, and `fenced_bytes` after them can be
  /// closed. Null if the back end has no such memory.
  virtual std::unique_ptr<FencedMemory> allocate_fenced(Size /*open_bytes*/,
                                                        Size /*fenced_bytes*/) {
    return nullptr;
  }

  /// The bytes that DeviceMemory objects hold, now and at most since `reset_peak`.
  [[nodiscard]] Size held_bytes() const { return held_; }
  [[nodiscard]] Size peak_held_bytes() const { return peak_; }
  void reset_peak() { peak_ = held_; }

 private:
  friend class DeviceMemory;
  friend class HostMemory;

  virtual void* allocate(Size bytes) = 0;
  virtual void release(void* handle) noexcept = 0;
  /// HostMemory first asks `lend_pinned` for page-aligned pinned memory. If that is null, it maps
  /// memory itself and calls `pin`. `unpin` undoes either call.
  virtual void pin(void* memory, Size bytes) = 0;
  virtual std::byte* lend_pinned(Size /*bytes*/) { return nullptr; }
  virtual void unpin(void* memory) noexcept = 0;

  Size held_ = 0;
  Size peak_ = 0;
};

}  // namespace fftarena
