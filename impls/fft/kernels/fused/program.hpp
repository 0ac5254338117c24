#pragma once

#include <fftarena/runtime/context.hpp>

#include "impls/fft/kernels/fused/kernel.hpp"
#include "impls/fft/kernels/fused/planner.hpp"

namespace fftarena::kernels::fft::fused {

/// A route, with its tables on the device.
class Program {
 public:
  Program(const Shape& shape, const Route& route, int sign, Context& context);

  /// A bound on the device memory that it takes.
  static Size bytes(const Shape& shape, const Route& route);

  void run(const void* input, void* output, void* workspace, cudaStream_t stream) const;

 private:
  struct Step {
    LaunchCode code;
    Blocks blocks;
    std::vector<Store> stores;
    std::array<Buffer, 3> tables;
  };

  void (*start_)(const LaunchCode&, Blocks, cudaStream_t);
  std::vector<Step> steps_;
  Buffer counters_;
};

}  // namespace fftarena::kernels::fft::fused
