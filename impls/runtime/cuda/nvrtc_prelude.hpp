// NVRTC has no standard library. It gets this file in place of sizes.hpp and launch.hpp.

#ifndef FFTARENA_NVRTC_PRELUDE
#define FFTARENA_NVRTC_PRELUDE

#include <fftarena/runtime/host_device.hpp>

namespace fftarena {

using Size = long long;

extern __shared__ __align__(16) unsigned char shared_bytes[];  // NOLINT(modernize-avoid-c-arrays)

template <class Value>
__device__ Value* shared_at(int offset) {
  return reinterpret_cast<Value*>(shared_bytes + offset);
}

/// It is read anew at each call. Otherwise the compiler moves all that follows from it out of a
/// loop over tiles, and runs out of registers.
__device__ inline int thread_number() {
  int number = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(number));
  __builtin_assume(number >= 0 && number < 1024);
  return number;
}

__device__ inline int block_number() {
  return static_cast<int>(blockIdx.x);
}

}  // namespace fftarena

#endif
