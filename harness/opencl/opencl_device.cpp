#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>

#include <fftarena/memory.hpp>
#include <fftarena/module.hpp>
#include <fftarena/phases.hpp>

#include "harness/opencl/choice.hpp"
#include "harness/opencl/gate.hpp"
#include "harness/opencl/spinner.hpp"

namespace fftarena::opencl {
namespace {

cl_mem buffer_of(DeviceAddress address) {
  return static_cast<cl_mem>(address.handle);
}

/// What working on a device takes. It costs a compilation, which listing the device should not.
struct Session {
  explicit Session(cl_device_id id)
      : context(create("making a context", clCreateContext, nullptr, 1, &id, nullptr, nullptr)),
        queue(create("making a queue", clCreateCommandQueue, context.get(), id,
                     CL_QUEUE_PROFILING_ENABLE)),
        side_queue(create("making a queue", clCreateCommandQueue, context.get(), id, 0)),
        spinner(context.get(), id, queue.get()) {}

  [[nodiscard]] Owned<cl_mem> buffer(Size bytes, cl_mem_flags flags = 0) const {
    return create(("allocating " + format_bytes(bytes) + " for the device").c_str(), clCreateBuffer,
                  context.get(), CL_MEM_READ_WRITE | flags, bytes, nullptr);
  }

  Owned<cl_context> context;
  Owned<cl_command_queue> queue;
  Owned<cl_command_queue> side_queue;
  Spinner spinner;
};

class OpenClDevice final : public Device {
 public:
  [[nodiscard]] Strings describe() const override { return choice_.details; }
  [[nodiscard]] void* stream() const override { return queue(); }
  [[nodiscard]] std::byte* pointer(DeviceAddress /*address*/) const override { return nullptr; }

  /// OpenCL has no way to ask, so this knows only of DeviceMemory.
  [[nodiscard]] Size free_bytes() const override { return total_bytes_ - allocated_; }

  void upload(DeviceAddress to, const void* from, Size bytes) override {
    check(clEnqueueWriteBuffer(queue(), buffer_of(to), CL_FALSE, to.offset, bytes, from, 0, nullptr,
                               nullptr),
          "an upload");
  }

  void download(void* to, DeviceAddress from, Size bytes) override {
    download_on(queue(), to, from, bytes);
  }

  void copy(DeviceAddress to, DeviceAddress from, Size bytes) override {
    check(clEnqueueCopyBuffer(queue(), buffer_of(from), buffer_of(to), from.offset, to.offset,
                              bytes, 0, nullptr, nullptr),
          "a copy on the device");
  }

  /// By writing, as with CUDA. A CPU's caches are left alone, as they are for host variants.
  void flush_cache() override {
    if (is_host_) {
      return;
    }
    // NVIDIA's driver reports the first level of cache, not the last.
    const Size bytes = std::max(2 * property(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                                std::min(128 * mebibyte, total_bytes_ / 16));
    if (!flush_area_) {
      flush_area_ = session().buffer(bytes);
    }
    const cl_uint pattern = 1;
    check(clEnqueueFillBuffer(queue(), flush_area_.get(), &pattern, sizeof pattern, 0,
                              bytes / sizeof pattern * sizeof pattern, 0, nullptr, nullptr),
          "flushing the cache");
  }

  void hold(double seconds) override { session().spinner.hold(seconds); }
  void synchronize() override { check(clFinish(queue()), "the work on the queue"); }
  void start_clock() override { start_ = session().spinner.mark(); }

  double stop_clock() override {
    const Owned<cl_event> stop = session().spinner.mark();
    if (gate_) {
      gate_held_ = gate_->open();
      gate_.reset();
    }
    return Spinner::seconds_between(start_.get(), stop.get());
  }

  void close_gate(double timeout) override {
    gate_.emplace(session().context.get(), queue(), timeout);
    // A driver may hand the work behind an event to the device only once that is complete.
    hold(100e-6);
  }
  [[nodiscard]] bool gate_held() const override { return gate_held_; }

  double measure_rate(const std::string& name, Size bytes) override {
    // A CPU moves its memory slowly enough for a shorter reading.
    bytes = std::min({bytes, largest_buffer_, is_host_ ? 128 * mebibyte : bytes});
    return name == ceiling::device_copy
               ? device_copy_rate(*this, bytes)
               : link_rate(name != ceiling::download, name != ceiling::upload, bytes);
  }

 private:
  struct Loan {
    Owned<cl_mem> buffer;
    void* mapping;
  };

  [[nodiscard]] Size property(cl_device_info name) const {
    return static_cast<Size>(info<cl_ulong>(clGetDeviceInfo, choice_.id, name));
  }

  [[nodiscard]] Session& session() const {
    if (!session_) {
      session_ = std::make_unique<Session>(choice_.id);
    }
    return *session_;
  }

  [[nodiscard]] cl_command_queue queue() const { return session().queue.get(); }

  static void download_on(cl_command_queue queue, void* to, DeviceAddress from, Size bytes) {
    check(clEnqueueReadBuffer(queue, buffer_of(from), CL_FALSE, from.offset, bytes, to, 0, nullptr,
                              nullptr),
          "a download");
  }

  double link_rate(bool up, bool down, Size bytes) {
    constexpr Size piece = 64 * mebibyte;
    if (!landing_) {
      host_ends_ = HostMemory(2 * piece, this);
      landing_ = DeviceMemory(*this, piece);
      take_off_ = DeviceMemory(*this, piece);
    }
    cl_command_queue side_queue = session().side_queue.get();
    const Size pieces = divide_up(bytes, piece);
    synchronize();
    const Stopwatch watch;
    for (Size i = 0; i < pieces; ++i) {
      if (up) {
        upload(landing_.at(0), host_ends_.data(), piece);
      }
      if (down) {
        download_on(side_queue, host_ends_.data() + piece, take_off_.at(0), piece);
      }
    }
    check(clFlush(queue()), "an upload");
    check(clFinish(side_queue), "a download");
    synchronize();
    return static_cast<double>(pieces * piece) / watch.seconds();
  }

  void* allocate(Size bytes) override {
    cl_mem buffer = session().buffer(bytes).release();
    sizes_[buffer] = bytes;
    allocated_ += bytes;
    return buffer;
  }

  void release(void* handle) noexcept override {
    allocated_ -= sizes_.extract(handle).mapped();
    Release()(static_cast<cl_mem>(handle));
  }

  /// OpenCL pins only memory that it has allocated itself. Past its largest buffer, transfers go
  /// through ordinary memory.
  std::byte* lend_pinned(Size bytes) override {
    const Size page = sysconf(_SC_PAGESIZE);
    if (is_host_ || bytes + page > largest_buffer_) {
      return nullptr;
    }
    auto buffer = session().buffer(bytes + page, CL_MEM_ALLOC_HOST_PTR);
    cl_int status = CL_SUCCESS;
    void* mapping = clEnqueueMapBuffer(queue(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                       0, bytes + page, 0, nullptr, nullptr, &status);
    check(status, ("pinning " + format_bytes(bytes)).c_str());
    void* aligned = mapping;
    std::size_t room = bytes + page;
    std::align(page, bytes, aligned, room);
    loans_[aligned] = {std::move(buffer), mapping};
    return static_cast<std::byte*>(aligned);
  }

  void pin(void* /*memory*/, Size /*bytes*/) override {}

  // These calls fail only once the context is broken, which the call that broke it has reported.
  void unpin(void* memory) noexcept override {
    if (const auto loan = loans_.extract(memory)) {
      clEnqueueUnmapMemObject(session_->queue.get(), loan.mapped().buffer.get(),
                              loan.mapped().mapping, 0, nullptr, nullptr);
    }
    // A transfer that is still queued must not outlive its memory.
    if (session_) {
      clFinish(session_->queue.get());
    }
  }

  Choice choice_ = choose_device();
  bool is_host_ = choice_.details.at("kind") == "cpu";
  Size total_bytes_ = property(CL_DEVICE_GLOBAL_MEM_SIZE);
  Size largest_buffer_ = property(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  mutable std::unique_ptr<Session> session_;
  std::map<void*, Size> sizes_;
  std::atomic<Size> allocated_ = 0;
  std::map<void*, Loan> loans_;
  Owned<cl_event> start_;
  std::optional<Gate> gate_;
  bool gate_held_ = true;
  Owned<cl_mem> flush_area_;
  HostMemory host_ends_;
  DeviceMemory landing_;
  DeviceMemory take_off_;
};

}  // namespace
}  // namespace fftarena::opencl

FFTARENA_MODULE(registry) {
  registry.add_device("opencl", [] { return std::make_unique<fftarena::opencl::OpenClDevice>(); });
}
