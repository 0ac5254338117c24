#pragma once

// The mixed-radix kernel, which NVRTC compiles for each shape. A block transforms a tile in rounds
// of butterflies, by decimation in frequency. The first round reads device memory, the last writes
// it, and between them each value keeps its place in shared memory, so a round needs one barrier.
// With several passes in a launch, each block takes its next task from a global atomic counter, and
// a pass finds in L2 what the one before has just written. A task waits only for tasks that were
// taken before it, so no grid size can deadlock.

#include "impls/fft/kernels/mixed/items.hpp"

namespace fftarena::kernels::fft::mixed {

/// `meanwhile` is called while the first loads are in flight.
template <class Item, const RoundCode& Code, class Real, class Meanwhile>
__device__ FFTARENA_INLINE void run_round(const Tile<Real>& tile, const Meanwhile& meanwhile) {
  constexpr int max_batch = max_values(sizeof(Real)) / Item::value_count;
  const auto threads = static_cast<int>(Code.threads * Code.blocks);
  const auto stride = static_cast<int>(Code.batch) * threads;
  const auto rest = static_cast<int>(Code.items % stride);
  const int thread = thread_in_cluster(Code.threads, Code.blocks);
  FFTARENA_LOOP
  for (int first = 0; first < Code.items; first += stride) {
    // Undefined values would count as live across the whole kernel, and take its registers.
    Array<Item, max_batch> items{};
    Array<bool, max_batch> exists{};
    FFTARENA_UNROLL
    for (int i = 0; i < Code.batch; ++i) {
      const int number = first + i * threads + thread;
      const bool always_exists = rest == 0 || (i + 1) * threads <= rest;
      items[i].find(tile, number);
      exists[i] = (always_exists || number < Code.items) &&
                  (Code.is_ragged == 0 || items[i].place.column < tile.columns);
      if (exists[i]) {
        items[i].read(tile);
      }
    }
    if (first == 0) {
      meanwhile();
    }
    FFTARENA_UNROLL
    for (int i = 0; i < Code.batch; ++i) {
      if (exists[i]) {
        items[i].finish(tile);
      }
    }
  }
}

struct Nothing {
  __device__ void operator()() const {}
};

/// The barrier after a tile's first round, when the block has read all of it. Nothing needs a
/// ring's lines after that, so L2 is told not to write them back.
template <class Real>
__device__ FFTARENA_INLINE void end_first_round(const PassCode& code, const Tile<Real>& tile) {
  code.cluster > 1 ? await_received_bytes() : __syncthreads();
  if (code.read_slot > 0) {
    for_each_line(code, tile, [](const char* at, const char* end) {
      const char* line = at + (-reinterpret_cast<Size>(at) & (line_bytes - 1));
      if (line + line_bytes <= end) {
        discard_line(line);
      }
    });
  }
}

/// For a launch of one pass. It calls `run_tile(task, while_loading, once_loaded)`.
template <class Real, class RunTile>
__device__ FFTARENA_INLINE void run_block(const PassCode& code, const Arguments& arguments,
                                          const RunTile& run_tile) {
  const Task task{0, block_number(), 0, 0, {}};
  if (code.cluster > 1) {
    const Size left = Tile<Real>(code, arguments.passes[0], task).columns;
    const bool is_short = code.columns > 0 && left < code.columns;
    open_to_cluster(static_cast<int>(is_short ? code.received_bytes / code.columns * left
                                              : code.received_bytes));
  }
  const auto while_loading = [&] {
    if (code.cluster > 1) {
      await_open_cluster();
    }
  };
  // Memory would be idle while the block computes, so a later block's tile starts on its way to L2.
  run_tile(task, while_loading, [&] {
    const Size later = Size{task.tile} + arguments.prefetch_distance;
    if (later > task.tile && later < gridDim.x) {
      const Tile<Real> tile(code, arguments.passes[0], {0, static_cast<int>(later), 0, 0, {}});
      for_each_line(code, tile, [](const char* at, const char* /*end*/) { prefetch_line(at); });
    }
  });
}

__device__ inline Task numbered_task(const Arguments& arguments, int number) {
  return number < arguments.task_count ? arguments.tasks[number] : Task{-1, 0, 0, 0, {}};
}

__device__ inline bool is_over(const Arguments& arguments, Wait wait) {
  return wait.count == 0 || fused::acquire(arguments.counters + wait.counter) == wait.count;
}

/// So that the next launch needs no memset before it.
__device__ inline void clear_counters_if_last(const Arguments& arguments) {
  int& ended = *shared_at<int>(word_offset);
  if (thread_number() == 0) {
    __threadfence();
    ended = atomicAdd(arguments.counters + 1, 1) + 1;
    __threadfence();
  }
  __syncthreads();
  if (ended == static_cast<int>(gridDim.x)) {
    for (int i = thread_number(); i < arguments.counter_count; i += static_cast<int>(blockDim.x)) {
      arguments.counters[i] = 0;
    }
  }
}

/// For a launch of several passes. Calls `run_tile` in the same way, until no task is
/// left.
template <class RunTile>
__device__ FFTARENA_INLINE void run_tasks(const Arguments& arguments, const RunTile& run_tile) {
  const bool is_leader = thread_number() == 0;
  Task* tasks = shared_at<Task>(0);
  if (is_leader) {
    tasks[0] = numbered_task(arguments, atomicAdd(arguments.counters, 1));
  }
  // The counter of the block's last tile, until it has been raised for that tile.
  int unpublished = 0;
  const auto publish = [&] {
    if (is_leader && unpublished > 0) {
      fused::count_and_release(arguments.counters + unpublished);
    }
    unpublished = 0;
  };
  for (int turn = 0;; turn = 1 - turn) {
    __syncthreads();
    const Task& task = tasks[turn];
    Task& next = tasks[1 - turn];
    if (task.pass < 0) {
      publish();
      clear_counters_if_last(arguments);
      return;
    }
    if (task.waits[0].count + task.waits[1].count > 0) {
      publish();
      while (is_leader &&
             !(is_over(arguments, task.waits[0]) && is_over(arguments, task.waits[1]))) {
      }
      __syncthreads();
    }
    const int number = is_leader ? atomicAdd(arguments.counters, 1) : 0;
    // These two wait for memory too, so they come where their latency overlaps the loads'.
    run_tile(
        task,
        [&] {
          publish();
          if (is_leader) {
            next = numbered_task(arguments, number);
          }
        },
        Nothing());
    unpublished = counter_of(task.slab, task.pass);
    if (is_leader && is_over(arguments, next.waits[0]) && is_over(arguments, next.waits[1])) {
      next.waits = {};
    }
  }
}

}  // namespace fftarena::kernels::fft::mixed
