#pragma once

// One-thread kernels that only pass time.

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <optional>

namespace fftarena::cuda {

/// The compute capability, such as 90, that the kernels on this device were compiled for. Empty if
/// this build has neither machine code for the device, nor PTX that its driver compiles.
std::optional<int> architecture_of_kernels();

/// Queues a kernel that spins for this long.
void launch_hold(double seconds, cudaStream_t stream);

/// What the host and these kernels both read and write, in the host's memory.
struct Signals {
  /// Gates are numbered from 1: the last that the host has opened, and the last that timed out.
  std::uint32_t opened;
  std::uint32_t timed_out;
  std::uint64_t elapsed_nanoseconds;
  std::uint64_t preempted_nanoseconds;
};

class StreamGate {
 public:
  explicit StreamGate(cudaStream_t stream);

  /// Queues a kernel that spins until `open` is called, or until the timeout.
  void close(double timeout_seconds);
  void open();
  /// False if the gate timed out. Call it once the stream has passed the gate.
  [[nodiscard]] bool has_held() const;

  /// Spins for a while, and returns the share of it for which the GPU did not run this kernel.
  /// Processes share a GPU by time slices, so that is the share which other processes took.
  double measure_preemption(double seconds);

 private:
  [[nodiscard]] volatile Signals& signals() const { return *signals_; }

  cudaStream_t stream_;
  std::unique_ptr<Signals, decltype(&cudaFreeHost)> signals_{nullptr, cudaFreeHost};
  Signals* on_device_ = nullptr;
  std::uint32_t number_ = 0;
};

}  // namespace fftarena::cuda
