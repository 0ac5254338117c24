#include "harness/cuda/hold.hpp"

#include <cstdint>

#include <fftarena/cuda.hpp>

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

}  // namespace

void launch_hold(double seconds, cudaStream_t stream) {
  hold<<<1, 1, 0, stream>>>(static_cast<std::uint64_t>(seconds * 1e9));
  check(cudaGetLastError(), "launching a kernel");
}

}  // namespace fftarena::cuda
