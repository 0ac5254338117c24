#pragma once

// For .cu files.

#include <cub/block/block_reduce.cuh>

#include <fftarena/runtime/launch.hpp>

namespace fftarena {

/// Gathers the values of a block of `usual_block` threads into a result that all blocks share.
/// `commit` has to `combine` a value with that result, atomically. A kernel calls this once.
template <class Value, class Combine, class Commit>
__device__ void reduce_block(const Value& value, Combine combine, Commit commit) {
  using Reduce = cub::BlockReduce<Value, usual_block>;
  __shared__ typename Reduce::TempStorage storage;
  const Value combined = Reduce(storage).Reduce(value, combine);
  if (thread_number() == 0) {
    commit(combined);
  }
}

/// Adds 1 to a counter, and returns what it held. Atomics on one address take turns, so the lanes
/// of a warp that name the same counter share one.
__device__ inline int count_one(int* counters, unsigned which) {
#if __CUDA_ARCH__ >= 700
  const unsigned peers = __match_any_sync(__activemask(), which);
  const int rank = __popc(peers & ((1U << (threadIdx.x % 32)) - 1));
  const int first = rank == 0 ? atomicAdd(counters + which, __popc(peers)) : 0;
  return __shfl_sync(peers, first, __ffs(static_cast<int>(peers)) - 1) + rank;
#else
  return atomicAdd(counters + which, 1);
#endif
}

}  // namespace fftarena
