#pragma once

// For .cu files: runs a kernel functor with one thread for each of its items.

#include <fftarena/runtime/launch.hpp>

#include "impls/fk20/kernels/device/block_steps.hpp"
#include "impls/fk20/kernels/rows.hpp"

namespace fftarena::kernels::fk20 {

/// Three blocks on an SM leave a thread 168 registers: enough for a point addition.
template <class Work>
__global__ void __launch_bounds__(block_threads, 3)
    run_items(const FFTARENA_GRID_CONSTANT Work work, Size items) {
  if (const Size item = Size{blockIdx.x} * block_threads + threadIdx.x; item < items) {
    work(item);
  }
}

template <class Work>
void launch_items(const Work& work, cudaStream_t stream) {
  const Size items = work.items();
  launch(run_items<Work>, {divide_up(items, block_threads), block_threads}, stream, work, items);
}

}  // namespace fftarena::kernels::fk20
