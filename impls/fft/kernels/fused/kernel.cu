// A block takes its next tile from a global atomic counter, loads it into its registers, and does a
// few rounds of butterflies on it, with an exchange through shared memory between rounds. Tables
// say which bit of the index lies where, so this one kernel serves every shape. With two passes,
// the counter's values alternate between them, and the second pass finds in L2 what the first has
// just written. A tile waits only for tiles that were taken before it, so no grid size can
// deadlock.

#include "impls/fft/kernels/fused/access.hpp"
#include "impls/fft/kernels/fused/butterflies.hpp"
#include "impls/fft/kernels/fused/kernel.hpp"

namespace fftarena::kernels::fft::fused {
namespace {

__device__ Task task_of(const LaunchCode& code, int number) {
  if (number >= code.pass_count * code.tile_count) {
    return {0, 0, 0, -1, 0, true};
  }
  int pass = 0;
  int tile = number;
  if (const int late = number - code.lead; late >= 0) {
    const int pairs = code.tile_count - code.lead;
    pass = late >= 2 * pairs ? 1 : 1 - late % 2;
    tile = late >= 2 * pairs ? late - pairs : late / 2 + (1 - pass) * code.lead;
  }
  const TilePart part = code.passes[pass].tiles[tile & ((1 << code.unit_tiles) - 1)];
  const Size unit = Size{tile >> code.unit_tiles} << code.unit_elements;
  return {unit + part.read,        unit + part.write, part.frequency, pass,
          tile >> code.slab_tiles, pass == 0};
}

__device__ bool is_ready(const LaunchCode& code, const Task& task) {
  return acquire(code.counters + 1 + task.slab) == 1 << code.slab_tiles;
}

__device__ ThreadPart thread_part(int row) {
  const ThreadPart* parts = shared_at<ThreadPart>(exchange_offset(row));
  const ThreadPart lane = parts[thread_number() % 32];
  const ThreadPart warp = parts[32 + thread_number() / 32];
  return {lane.read + warp.read,
          lane.write + warp.write,
          {{lane.frequency[0] + warp.frequency[0], lane.frequency[1] + warp.frequency[1]}}};
}

/// A thread's share of a tile.
template <class Real>
struct Registers {
  using Value = Complex<Real>;
  static constexpr int bits = register_bits(sizeof(Value));

  /// Calls `visit(value, place)`, where each register bit adds its stride to `start`.
  template <class Place, class Visit>
  __device__ FFTARENA_INLINE void for_each(Place start,
                                           const Array<int, max_register_bits>& strides,
                                           const Visit& visit) {
    Array<Place, (1 << bits)> places;
    FFTARENA_UNROLL
    for (int i = 0; i < 1 << bits; ++i) {
      const int lowest = i & -i;
      places[i] = i == 0 ? start
                         : places[i - lowest] +
                               strides[(lowest > 1) + (lowest > 2) + (lowest > 4) + (lowest > 8)];
      visit(values[i], places[i]);
    }
  }

  __device__ FFTARENA_INLINE void load_factors(const LaunchCode& code, const RoundCode& round,
                                               const ThreadPart& part, int carried) {
    const int first = part.frequency[0] + (carried & round.carries[0]);
    const int second = part.frequency[1] + (carried & round.carries[1]);
    FFTARENA_UNROLL
    for (int layer = 0; layer < bits; ++layer) {
      if (layer < round.layers) {
        factors[layer] = static_cast<const Value*>(
            code.twiddles)[round.twiddles[layer] + (layer < round.split ? first : second)];
      }
    }
  }

  __device__ FFTARENA_INLINE void load(const LaunchCode& code, const PassCode& pass, Size start,
                                       bool is_whole) {
    const auto* from = static_cast<const Value*>(pass.from);
    const auto& strides = pass.rounds[0].read;
    if (pass.streams_reads) {
      for_each(from + start, strides,
               [&](Value& value, const Value* at) { value = load_value<true>(at); });
    } else if (is_whole) {
      for_each(from + start, strides,
               [&](Value& value, const Value* at) { value = load_value<false>(at); });
    } else {
      for_each(start, strides,
               [&](Value& value, Size at) { value = at < code.elements ? from[at] : Value{}; });
    }
  }

  __device__ FFTARENA_INLINE void store(const LaunchCode& code, const PassCode& pass, Size start,
                                        bool is_whole) {
    auto* to = static_cast<Value*>(pass.to);
    const auto& strides = pass.rounds[pass.round_count - 1].write;
    if (pass.streams_writes) {
      for_each(to + start, strides,
               [&](const Value& value, Value* at) { store_value<true>(at, value); });
    } else if (is_whole) {
      for_each(to + start, strides, [&](const Value& value, Value* at) { *at = value; });
    } else {
      for_each(start, strides, [&](const Value& value, Size at) {
        if (at < code.elements) {
          to[at] = value;
        }
      });
    }
  }

  Array<Value, (1 << bits)> values;
  Array<Value, bits> factors = {};
};

/// From the first round's values to the last round's results. Returns where the thread writes
/// those.
template <int Sign, class Real>
__device__ FFTARENA_INLINE int run_rounds(const LaunchCode& code, const Task& task, int write,
                                          Registers<Real>& registers) {
  using Value = Complex<Real>;
  const PassCode& pass = code.passes[task.pass];
  auto* exchange = shared_at<std::byte>(exchange_offset(code.row_count));
  FFTARENA_LOOP
  for (int number = 0;; ++number) {
    const RoundCode& round = pass.rounds[number];
    FFTARENA_LOOP
    for (int first = 0, end = round.split; first < round.layers; first = end, end = round.layers) {
      transform_bits<Sign>(first, end, registers.values, registers.factors);
    }
    // The barrier keeps a thread from overwriting what another has yet to read: in shared memory,
    // or, if there is only one round, in the tile in device memory.
    const bool is_last = number + 1 == pass.round_count;
    if (is_last == (number == 0)) {
      __syncthreads();
    }
    if (is_last) {
      return write;
    }
    registers.for_each(exchange + write, round.write, [](const Value& value, std::byte* at) {
      *reinterpret_cast<Value*>(at) = value;
    });
    const ThreadPart part = thread_part(pass.first_row + number + 1);
    const RoundCode& following = pass.rounds[number + 1];
    registers.load_factors(code, following, part, task.frequency);
    __syncthreads();
    registers.for_each(exchange + part.read, following.read,
                       [](Value& value, std::byte* at) { value = *reinterpret_cast<Value*>(at); });
    write = part.write;
  }
}

template <class Real, int Sign>
__global__ void __launch_bounds__(1 << max_thread_bits)
    fused_kernel(const FFTARENA_GRID_CONSTANT LaunchCode code) {
  const bool is_leader = thread_number() == 0;
  Task* tasks = shared_at<Task>(0);
  if (is_leader) {
    tasks[0] =
        task_of(code, code.counters != nullptr ? atomicAdd(code.counters, 1) : block_number());
  }
  for (int i = thread_number(); i < code.row_count * row_length; i += block_size()) {
    shared_at<ThreadPart>(exchange_offset(0))[i] = code.rows[i];
  }
  // The slab of the block's last tile, until the slab's counter has been raised for that tile.
  int unpublished = -1;
  const auto publish = [&] {
    if (is_leader && unpublished >= 0) {
      count_and_release(code.counters + 1 + unpublished);
    }
    unpublished = -1;
  };
  for (int turn = 0;; turn = 1 - turn) {
    __syncthreads();
    const Task& task = tasks[turn];
    Task& next = tasks[1 - turn];
    if (task.pass < 0) {
      publish();
      return;
    }
    if (!task.is_ready) {
      publish();
      while (is_leader && !is_ready(code, task)) {
      }
      __syncthreads();
    }
    const int number =
        is_leader && code.counters != nullptr ? atomicAdd(code.counters, 1) : INT32_MAX;
    const PassCode& pass = code.passes[task.pass];
    const ThreadPart part = thread_part(pass.first_row);
    const bool is_whole =
        ((task.read >> code.unit_elements) + 1) << code.unit_elements <= code.elements;
    Registers<Real> registers;
    registers.load(code, pass, task.read + part.read, is_whole);
    registers.load_factors(code, pass.rounds[0], part, task.frequency);
    // These two wait for memory too, so they come here, where their latency overlaps the loads'.
    publish();
    if (is_leader) {
      next = task_of(code, number);
    }
    const int write = run_rounds<Sign>(code, task, part.write, registers);
    registers.store(code, pass, task.write + write, is_whole);
    unpublished = task.pass + 1 < code.pass_count ? task.slab : -1;
    if (is_leader && !next.is_ready) {
      next.is_ready = is_ready(code, next);
    }
  }
}

}  // namespace

template <class Real, int Sign>
void start_kernel(const LaunchCode& code, Blocks blocks, cudaStream_t stream) {
  launch(fused_kernel<Real, Sign>, {blocks.count, blocks.threads, blocks.shared_bytes}, stream,
         code);
}

template void start_kernel<float, -1>(const LaunchCode& code, Blocks blocks, cudaStream_t stream);
template void start_kernel<float, +1>(const LaunchCode& code, Blocks blocks, cudaStream_t stream);
template void start_kernel<double, -1>(const LaunchCode& code, Blocks blocks, cudaStream_t stream);
template void start_kernel<double, +1>(const LaunchCode& code, Blocks blocks, cudaStream_t stream);

}  // namespace fftarena::kernels::fft::fused
