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

}  // namespace fftarena
