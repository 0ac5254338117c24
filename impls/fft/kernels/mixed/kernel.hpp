#pragma once

// The mixed-radix kernel, which NVRTC compiles for each shape. A block transforms a tile in rounds
// of butterflies, by decimation in frequency. The first round reads device memory, the last writes
// it, and between them each value keeps its place in shared memory, so a round needs one barrier.
// With several passes in a launch, each block takes its next task from a global atomic counter, and
// a pass finds in L2 what the one before has just written. A task waits only for tasks that were
// taken before it, so no grid size can deadlock.

#include "impls/fft/kernels/mixed/access.hpp"

namespace fftarena::kernels::fft::mixed {

/// One butterfly of a round. With a radix of 1 it only copies, in the order of device memory.
template <class Real, const RoundCode& Code, int Radix>
struct Butterfly {
  using Value = Complex<Real>;
  static constexpr int value_count = Radix;

  __device__ FFTARENA_INLINE void find(const Tile<Real>& tile, unsigned number) {
    place = locate(tile.start(), Code.digits, number);
  }

  __device__ FFTARENA_INLINE void read(const Tile<Real>& tile) {
    FFTARENA_UNROLL
    for (int i = 0; i < Radix; ++i) {
      values[i] = load<Code>(tile, place.moved(Code.step, i));
    }
  }

  __device__ FFTARENA_INLINE void twiddle(const Tile<Real>& tile) {
    Array<Value, table_rows(Radix)> powers;
    const Value* inner = tile.twiddles + Code.inner.start + place.inner;
    const Value* outer = tile.twiddles + Code.outer.start + place.outer;
    FFTARENA_UNROLL
    for (int row = 0; row < table_rows(Radix); ++row) {
      powers[row] = Code.inner.columns > 0 ? fused::load_constant(inner + row * Code.inner.columns)
                                           : fused::load_constant(outer + row * Code.outer.columns);
      if (Code.inner.columns > 0 && Code.outer.columns > 0) {
        powers[row] = powers[row] * fused::load_constant(outer + row * Code.outer.columns);
      }
    }
    apply_twiddles(values, powers);
  }

  __device__ FFTARENA_INLINE void finish(const Tile<Real>& tile) {
    FFTARENA_UNROLL
    for (int i = 0; i < Radix; ++i) {
      values[i] = loaded<Code>(values[i], place.moved(Code.step, i));
    }
    if constexpr (Radix > 1) {
      Dft<Real, Code, Radix>::of(values);
      if (Code.inner.columns + Code.outer.columns > 0) {
        twiddle(tile);
      }
    }
    FFTARENA_UNROLL
    for (int i = 0; i < Radix; ++i) {
      store<Code>(tile, place.moved(Code.step, i), values[i]);
    }
  }

  Place place;
  Array<Value, Radix> values;
};

/// A frequency k and its mirror image m - k, in the round that converts between the spectrum of m
/// pairs of reals and the half spectrum of those reals. In either direction, with a the value at k
/// and b the conjugate of its image, they become a + b + t and the conjugate of a + b - t, where
/// t = (a - b) sign i exp(sign pi i k / m). The forward direction halves both, through its scale.
template <class Real, const RoundCode& Code>
struct MirrorPair {
  using Value = Complex<Real>;
  static constexpr int value_count = 4;

  __device__ static FFTARENA_INLINE const Side& spectrum() {
    return Code.sign < 0 ? Code.target : Code.source;
  }

  /// From frequency 0 to frequency m, which is its image in the half spectrum.
  __device__ static FFTARENA_INLINE Size wrap() { return spectrum().length * spectrum().stride; }

  __device__ FFTARENA_INLINE void find(const Tile<Real>& tile, unsigned number) {
    const auto length = static_cast<unsigned>(spectrum().length);
    k = number % (length / 2 + 1);
    const unsigned index = number / (length / 2 + 1) * length + k;
    place = locate(tile.start(), Code.digits, index);
    image = locate<true>(tile.start(), Code.digits, index);
  }

  __device__ FFTARENA_INLINE void read(const Tile<Real>& tile) {
    factor = fused::load_constant(tile.twiddles + Code.inner.start + k);
    if (Code.sign < 0) {
      values[0] = in_shared<Real>(place);
      values[1] = in_shared<Real>(image);
      return;
    }
    values[0] = load_complex<Code>(tile, place.read);
    values[1] = load_complex<Code>(tile, image.read + (k == 0 ? wrap() : 0));
    if (k == 0) {
      values[2] = load_complex<Code>(tile, image.read);
      values[3] = load_complex<Code>(tile, place.read + wrap());
    }
  }

  __device__ FFTARENA_INLINE void finish(const Tile<Real>& tile) {
    Value a = values[0];
    Value b = conjugate(values[1]);
    if (Code.sign > 0 && k == 0) {
      // As in NumPy, only the Hermitian part of frequencies 0 and m counts.
      a = (a + conjugate(values[2])) * Real{0.5};
      b = (b + values[3]) * Real{0.5};
    }
    const Value t = (a - b) * factor;
    const bool has_image = 2 * k != static_cast<unsigned>(spectrum().length);
    if (Code.sign < 0) {
      store_complex<Code>(tile, place.write, a + b + t);
      if (has_image) {
        store_complex<Code>(tile, image.write + (k == 0 ? wrap() : 0), conjugate(a + b - t));
      }
    } else {
      in_shared<Real>(place) = a + b + t;
      if (has_image && k > 0) {
        in_shared<Real>(image) = conjugate(a + b - t);
      }
    }
  }

  unsigned k = 0;
  Place place;
  Place image;
  Value factor;
  Array<Value, value_count> values;
};

/// `meanwhile` is called while the first loads are in flight.
template <class Item, const RoundCode& Code, class Real, class Meanwhile>
__device__ FFTARENA_INLINE void run_round(const Tile<Real>& tile, const Meanwhile& meanwhile) {
  constexpr int max_batch = max_values(sizeof(Real)) / Item::value_count;
  const auto threads = static_cast<int>(Code.threads);
  const auto stride = static_cast<int>(Code.batch) * threads;
  const auto rest = static_cast<int>(Code.items % stride);
  const int thread = thread_number();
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

__device__ inline Task numbered_task(const Arguments& arguments, int number) {
  return number < arguments.task_count ? arguments.tasks[number] : Task{-1, 0, 0, 0, {}};
}

__device__ inline bool is_over(const Arguments& arguments, Wait wait) {
  return wait.count == 0 || fused::acquire(arguments.counters + wait.counter) == wait.count;
}

/// For a launch of several passes. Calls `run_tile(task, meanwhile)` until no task is left.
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
    run_tile(task, [&] {
      publish();
      if (is_leader) {
        next = numbered_task(arguments, number);
      }
    });
    unpublished = counter_of(task.slab, task.pass);
    if (is_leader && is_over(arguments, next.waits[0]) && is_over(arguments, next.waits[1])) {
      next.waits = {};
    }
  }
}

}  // namespace fftarena::kernels::fft::mixed
