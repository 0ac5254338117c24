#include "impls/runtime/cuda/cuda_context.hpp"

#include <fmt/format.h>

#include <fftarena/runtime/compatibility.hpp>

namespace fftarena::kernels {
namespace {

int usable_device() {
  int driver = 0;
  cuda::check(cudaDriverGetVersion(&driver), "reading CUDA's version");
  if (const auto mismatch = cuda::driver_mismatch(CUDART_VERSION, driver)) {
    throw Unsupported(*mismatch);
  }
  try {
    return cuda::current_device();
  } catch (const std::runtime_error& error) {
    throw Unsupported(error.what());
  }
}

class CudaContext final : public Context {
 public:
  explicit CudaContext(const fftarena_options& options) : Context(options) {}

  void synchronize() override {
    cuda::check(cudaStreamSynchronize(stream()), "the work on a stream");
  }

  void copy(void* to, const void* from, Size bytes) override {
    if (bytes > 0) {
      cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "a copy");
    }
    synchronize();
  }

  void in_phase(const char* name, const std::function<void()>& work) override {
    timer.on_stream(name, stream(), work);
  }

  void start_timing() override { timer = cuda::PhaseTimer(stream()); }
  void stop_timing() override { timed_ = std::exchange(timer, {}); }
  [[nodiscard]] Numbers phase_times() const override { return timed_.seconds(); }

  cuda::PhaseTimer timer;

 private:
  cudaStream_t enter(std::optional<void*> stream) override {
    callers_device_ = cuda::current_device();
    if (callers_device_ != device_) {
      cuda::check(cudaSetDevice(device_), "selecting the plan's device");
    }
    return static_cast<cudaStream_t>(stream.value_or(own_stream_.get()));
  }

  void leave() noexcept override {
    if (callers_device_ != device_) {
      cudaSetDevice(callers_device_);
    }
  }

  void* allocate(Size bytes) override {
    void* memory = nullptr;
    cuda::check(cudaMalloc(&memory, bytes),
                ("allocating " + format_bytes(bytes) + " on the device").c_str());
    return memory;
  }

  /// It fails only once the device's context is broken, which the call that broke it has reported.
  void release(void* memory) noexcept override { cudaFree(memory); }

  /// A kernel that touched such memory would break CUDA for the whole process.
  void check_access(const char* name, const void* array) const override {
    cudaPointerAttributes attributes{};
    cuda::check(cudaPointerGetAttributes(&attributes, array), "looking up a pointer");
    if (attributes.type == cudaMemoryTypeUnregistered) {
      throw UsageError(fmt::format("{} is neither device memory nor pinned host memory", name));
    }
    if (attributes.type == cudaMemoryTypeDevice && attributes.device != device_) {
      throw UsageError(fmt::format("{} is on device {}, and the plan is for device {}", name,
                                   attributes.device, device_));
    }
  }

  int device_ = usable_device();
  int callers_device_ = 0;
  cuda::Stream own_stream_;
  cuda::PhaseTimer timed_;
};

}  // namespace

std::unique_ptr<Context> make_cuda_context(const fftarena_options& options) {
  return std::make_unique<CudaContext>(options);
}

Size free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  cuda::check(cudaMemGetInfo(&free, &total), "reading the free memory");
  return static_cast<Size>(free);
}

cuda::PhaseTimer& phase_timer(Context& context) {
  return dynamic_cast<CudaContext&>(context).timer;
}

}  // namespace fftarena::kernels
