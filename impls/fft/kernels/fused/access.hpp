#pragma once

// Loads, stores and atomics with cache hints and memory orders. The emulation on the host runs one
// block at a time, and so uses plain accesses.

#include <fftarena/runtime/launch.hpp>

namespace fftarena::kernels::fft::fused {

#ifdef __CUDA_ARCH__
__device__ float2 pair_of(float);
__device__ double2 pair_of(double);
template <class Real>
using Pair = decltype(pair_of(Real{}));
#endif

/// A streaming load is evict-first. The other kind bypasses L1, since another block may have
/// written the data.
template <bool Streams, class Real>
__device__ Complex<Real> load_value(const Complex<Real>* from) {
#ifdef __CUDA_ARCH__
  const auto* pair = reinterpret_cast<const Pair<Real>*>(from);
  const Pair<Real> value = Streams ? __ldcs(pair) : __ldcg(pair);
  return {value.x, value.y};
#else
  return *from;
#endif
}

/// For what no kernel writes.
template <class Real>
__device__ Complex<Real> load_constant(const Complex<Real>* from) {
#ifdef __CUDA_ARCH__
  const Pair<Real> value = __ldg(reinterpret_cast<const Pair<Real>*>(from));
  return {value.x, value.y};
#else
  return *from;
#endif
}

/// A streaming store is evict-first. A plain assignment may become two stores, of one real each.
template <bool Streams, class Real>
__device__ void store_value(Complex<Real>* to, Complex<Real> value) {
#ifdef __CUDA_ARCH__
  auto* pair = reinterpret_cast<Pair<Real>*>(to);
  Streams ? __stcs(pair, {value.re, value.im}) : __stwb(pair, {value.re, value.im});
#else
  *to = value;
#endif
}

/// After a barrier, it publishes the whole block's writes.
__device__ inline void count_and_release(int* counter) {
#if __CUDA_ARCH__ >= 700
  asm volatile("red.release.gpu.global.add.s32 [%0], 1;" ::"l"(counter) : "memory");
#elif defined(__CUDA_ARCH__)
  __threadfence();
  atomicAdd(counter, 1);
#else
  ++*counter;
#endif
}

__device__ inline int acquire(const int* counter) {
#if __CUDA_ARCH__ >= 700
  int count = 0;
  asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(count) : "l"(counter) : "memory");
  return count;
#elif defined(__CUDA_ARCH__)
  const int count = *static_cast<const volatile int*>(counter);
  __threadfence();
  return count;
#else
  return *counter;
#endif
}

}  // namespace fftarena::kernels::fft::fused
