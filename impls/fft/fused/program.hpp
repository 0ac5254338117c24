#pragma once

#include <fftarena/memory.hpp>

#include "impls/fft/fused/kernel.hpp"
#include "impls/fft/fused/planner.hpp"

namespace fftarena::fft::fused {

/// What plans need to know of the device.
struct Card {
  Card();

  int processors;
  /// For one block.
  int shared_bytes;
  int cache_bytes;
};

/// By `Store`.
using Stores = std::array<void*, 3>;

/// A route, with its tables on the device.
class Program {
 public:
  Program(const Shape& shape, const Route& route, int sign, const Stores& stores, const Card& card,
          Device& device);

  void run() const;

 private:
  struct Step {
    LaunchCode code;
    Blocks blocks;
    std::array<DeviceMemory, 3> tables;
  };

  cudaStream_t stream_;
  void (*start_)(const LaunchCode&, Blocks, cudaStream_t);
  std::vector<Step> steps_;
  DeviceMemory counters_;
  Size counter_bytes_ = 0;
};

}  // namespace fftarena::fft::fused
