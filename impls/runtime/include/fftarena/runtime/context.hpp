#pragma once

// What a plan of ours stands on: its backend's memory, the caller's stream, and a clock for phases.

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <fftarena/kernels/common.h>
#include <fftarena/runtime/errors.hpp>
#include <fftarena/runtime/interface.hpp>
#include <fftarena/runtime/sizes.hpp>

struct CUstream_st;

namespace fftarena::kernels {

inline constexpr Size buffer_alignment = 256;

/// Each plan has one, for the host or for one CUDA device.
class Context : public Interface {
 public:
  /// Lasts for one call of the C interface. It selects the plan's device and number of OpenMP
  /// threads, and afterwards the caller's again.
  class Call : public Interface {
   public:
    /// With no stream, the work goes on a stream of the plan's own.
    Call(Context& context, std::optional<void*> stream);
    ~Call() override;

   private:
    Context& context_;
    int callers_threads_;
  };

  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] bool tunes() const { return options_.tune != 0; }
  /// That of the call in progress, so never keep it. Null on the host.
  [[nodiscard]] CUstream_st* stream() const { return stream_; }

  /// These two wait for the stream, so an execution that must be asynchronous may not call them.
  virtual void synchronize() {}
  /// Each side may be in the host's memory or the backend's.
  virtual void copy(void* to, const void* from, Size bytes) = 0;

  /// Throws UsageError unless the backend can use a caller's array. An empty one may be null.
  void check_array(const char* name, const void* array, Size bytes, Size alignment) const;

  /// Runs `work`, or queues it on the stream, as a part of a phase.
  virtual void in_phase(const char* name, const std::function<void()>& work) = 0;
  /// The phases between these two are timed. `phase_times` waits for them.
  virtual void start_timing() = 0;
  virtual void stop_timing() = 0;
  [[nodiscard]] virtual Numbers phase_times() const = 0;

  /// What the scratch buffers that exist now take together.
  [[nodiscard]] Size workspace_bytes() const;
  void set_workspace(void* workspace, Size bytes);
  /// Before an execution: lays the scratch buffers out in the caller's workspace, if there is one.
  void bind_workspace();

 protected:
  explicit Context(const fftarena_options& options);

 private:
  friend class Buffer;

  struct Region {
    std::byte* data = nullptr;
    Size bytes = 0;
  };

  /// Returns the stream to work on.
  virtual CUstream_st* enter(std::optional<void*> stream) = 0;
  virtual void leave() noexcept {}
  /// Null if the backend is out of memory.
  virtual void* allocate(Size bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void check_access(const char* /*name*/, const void* /*array*/) const {}

  std::shared_ptr<Region> make_region(Size bytes);

  fftarena_options options_;
  int threads_;
  CUstream_st* stream_ = nullptr;
  std::vector<std::weak_ptr<Region>> scratch_;
  Region workspace_;
};

std::unique_ptr<Context> make_host_context(const fftarena_options& options);
/// For the current device. Throws Unsupported if CUDA cannot run on this machine.
std::unique_ptr<Context> make_cuda_context(const fftarena_options& options);

/// Uninitialised memory on a context's backend, aligned to 256 bytes. Copies share it. Wait for the
/// work that uses it before the last one goes.
class Buffer {
 public:
  Buffer() = default;
  /// Memory that the plan owns, for what must last from one call to the next.
  Buffer(Context& context, Size bytes) : region_(context.make_region(bytes)) {}

  /// A part of the workspace. It exists only during an execution, and may be elsewhere in the next,
  /// with other contents. So call `data` in each execution.
  static Buffer scratch(Context& context, Size bytes);

  template <class Value>
  static Buffer copy_of(Context& context, const std::vector<Value>& values) {
    Buffer buffer(context, std::ssize(std::as_bytes(std::span(values))));
    context.copy(buffer.data(), values.data(), buffer.bytes());
    return buffer;
  }

  template <class Value = std::byte>
  [[nodiscard]] Value* data() const {
    return region_ ? reinterpret_cast<Value*>(region_->data) : nullptr;
  }
  [[nodiscard]] Size bytes() const { return region_ ? region_->bytes : 0; }

 private:
  std::shared_ptr<Context::Region> region_;
};

}  // namespace fftarena::kernels
