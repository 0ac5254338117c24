#include "harness/cuda/hold.hpp"

#include <algorithm>
#include <atomic>

#include <fftarena/runtime/launch.hpp>

namespace fftarena::cuda {
namespace {

__device__ std::uint64_t nanoseconds_now() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void hold(std::uint64_t nanoseconds) {
  const std::uint64_t start = nanoseconds_now();
  while (nanoseconds_now() - start < nanoseconds) {
  }
}

__global__ void wait_at_gate(volatile Signals* signals, std::uint32_t number,
                             std::uint64_t timeout) {
  const std::uint64_t start = nanoseconds_now();
  for (bool is_late = false; !is_late;) {
    // The clock is read first, so a kernel that was switched out still sees an open gate.
    is_late = nanoseconds_now() - start > timeout;
    if (signals->opened == number) {
      return;
    }
  }
  signals->timed_out = number;
}

__global__ void watch_for_gaps(volatile Signals* signals, std::uint64_t nanoseconds) {
  // The timer steps by up to a microsecond, and a turn on the GPU lasts a millisecond or two.
  constexpr std::uint64_t min_gap = 50'000;
  const std::uint64_t start = nanoseconds_now();
  std::uint64_t last = start;
  std::uint64_t preempted = 0;
  while (last - start < nanoseconds) {
    const std::uint64_t now = nanoseconds_now();
    preempted += now - last > min_gap ? now - last : 0;
    last = now;
  }
  signals->elapsed_nanoseconds = last - start;
  signals->preempted_nanoseconds = preempted;
}

std::uint64_t in_nanoseconds(double seconds) {
  return static_cast<std::uint64_t>(seconds * 1e9);
}

}  // namespace

std::optional<int> architecture_of_kernels() {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, hold);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion || status == cudaErrorJitCompilationDisabled ||
      status == cudaErrorJitCompilerNotFound) {
    return std::nullopt;
  }
  check(status, "loading a kernel");
  return attributes.ptxVersion;
}

void launch_hold(double seconds, cudaStream_t stream) {
  launch(hold, {1, 1}, stream, in_nanoseconds(seconds));
}

StreamGate::StreamGate(cudaStream_t stream) : stream_(stream) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, sizeof(Signals), cudaHostAllocMapped), "allocating the gate");
  signals_.reset(static_cast<Signals*>(memory));
  *signals_ = {};
  void* mapped = nullptr;
  check(cudaHostGetDevicePointer(&mapped, memory, 0), "mapping the gate");
  on_device_ = static_cast<Signals*>(mapped);
}

void StreamGate::close(double timeout_seconds) {
  launch<volatile Signals*>(wait_at_gate, {1, 1}, stream_, on_device_, ++number_,
                            in_nanoseconds(timeout_seconds));
}

void StreamGate::open() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  signals().opened = number_;
}

bool StreamGate::has_held() const {
  return signals().timed_out != number_;
}

double StreamGate::measure_preemption(double seconds) {
  launch<volatile Signals*>(watch_for_gaps, {1, 1}, stream_, on_device_, in_nanoseconds(seconds));
  check(cudaStreamSynchronize(stream_), "the work on a stream");
  const std::uint64_t elapsed = signals().elapsed_nanoseconds;
  return static_cast<double>(signals().preempted_nanoseconds) /
         static_cast<double>(std::max<std::uint64_t>(1, elapsed));
}

}  // namespace fftarena::cuda
