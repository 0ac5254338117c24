#pragma once

// Instructions for L2, for clusters, and for launches that overlap. The planner gives no clusters
// to a device older than compute capability 9.0.

#include "impls/fft/kernels/mixed/code.hpp"

#include <fftarena/runtime/launch.hpp>

namespace fftarena::kernels::fft::mixed {

#ifdef __CUDA_ARCH__

/// First in a kernel: the next launch's blocks may start, and this one waits for the one before.
__device__ inline void overlap_launches() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ inline void prefetch_line(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Its contents become undefined.
__device__ inline void discard_line([[maybe_unused]] const void* line) {
#if __CUDA_ARCH__ >= 800
  asm volatile("discard.global.L2 [%0], 128;" ::"l"(line) : "memory");
#endif
}

__device__ inline int rank_in_cluster() {
  int rank = 0;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

__device__ inline unsigned shared_address(int offset) {
  return static_cast<unsigned>(__cvta_generic_to_shared(shared_at<char>(offset)));
}

/// Sets up an mbarrier that counts the bytes which the block is to receive, and tells the cluster.
__device__ inline void open_to_cluster(int bytes) {
  if (thread_number() == 0) {
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], 1;"
        "fence.mbarrier_init.release.cluster;"
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(word_offset)),
        "r"(bytes)
        : "memory");
  }
  __syncwarp();
  asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
}

/// Until all the cluster's blocks are open.
__device__ inline void await_open_cluster() {
  asm volatile("barrier.cluster.wait;" ::: "memory");
}

/// At the place that `own` has in this block. It needs no fence, since the mbarrier counts it.
template <class Real>
__device__ FFTARENA_INLINE void store_in_block(int rank, Complex<Real>* own, Complex<Real> value) {
  unsigned base = 0;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(base) : "r"(shared_address(0)), "r"(rank));
  const auto offset = static_cast<unsigned>(reinterpret_cast<char*>(own) - shared_at<char>(0));
#define FFTARENA_STORE "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2."
  if constexpr (sizeof(Real) == 4) {
    asm volatile(FFTARENA_STORE "f32 [%0], {%1, %2}, [%3];" ::"r"(base + offset), "f"(value.re),
                 "f"(value.im), "r"(base + word_offset));
  } else {
    asm volatile(FFTARENA_STORE "f64 [%0], {%1, %2}, [%3];" ::"r"(base + offset), "d"(value.re),
                 "d"(value.im), "r"(base + word_offset));
  }
#undef FFTARENA_STORE
}

__device__ inline void await_received_bytes() {
  asm volatile(
      "{ .reg .pred done; again:"
      "mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%0], 0;"
      "@!done bra again; }" ::"r"(shared_address(word_offset))
      : "memory");
}

#else

// The emulation defines these.
void prefetch_line(const void* address);
void discard_line(const void* line);
int rank_in_cluster();
void open_to_cluster(int bytes);
void await_open_cluster();
template <class Real>
void store_in_block(int rank, Complex<Real>* own, Complex<Real> value);
void await_received_bytes();

#endif

__device__ FFTARENA_INLINE int thread_in_cluster(Size threads, Size blocks) {
  return thread_number() + (blocks > 1 ? rank_in_cluster() * static_cast<int>(threads) : 0);
}

}  // namespace fftarena::kernels::fft::mixed
