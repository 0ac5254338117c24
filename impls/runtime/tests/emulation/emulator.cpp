// Runs a kernel's blocks one after another. Each thread is a coroutine that runs alone from one
// barrier to the next, in an order that alternates, on shared memory that starts as NaNs. So a
// missing barrier gives a wrong answer, though only a real device can show other races.

// The checked longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include <cuda_runtime_api.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <vector>

namespace fftarena {

constexpr std::size_t shared_guard = 4096;
// NOLINTNEXTLINE(modernize-avoid-c-arrays): as the kernels declare it
alignas(16) std::byte shared_bytes[emulation::most_shared_bytes + shared_guard];

}  // namespace fftarena

namespace emulation {
namespace {

struct Thread {
  std::jmp_buf place{};
  bool has_begun = false;
  std::vector<std::byte> stack = std::vector<std::byte>(std::size_t{64} << 10);
  bool has_ended = false;
};

std::jmp_buf scheduler;
/// Null while threads run as plain calls.
Thread* current = nullptr;
const std::function<void()>* running_kernel = nullptr;

[[noreturn]] void fail_at_barrier() {
  std::fputs("some of a block's threads wait at a barrier that others never reach\n", stderr);
  std::abort();
}

/// Unlike swapcontext, it makes no system call.
void switch_stacks(std::jmp_buf from, std::jmp_buf to) {
  if (_setjmp(from) == 0) {
    _longjmp(to, 1);
  }
}

/// A thread's stack outlives its kernels.
void run_kernels() {
  while (true) {
    (*running_kernel)();
    current->has_ended = true;
    switch_stacks(current->place, scheduler);
  }
}

void begin(Thread& thread) {
  ucontext_t context{};
  getcontext(&context);
  context.uc_stack = {.ss_sp = thread.stack.data(), .ss_flags = 0, .ss_size = thread.stack.size()};
  makecontext(&context, run_kernels, 0);
  if (_setjmp(scheduler) == 0) {
    setcontext(&context);
  }
}

/// Runs a thread to its next barrier, or to its end.
void resume(Thread& thread, unsigned number) {
  threadIdx.x = number;
  current = &thread;
  thread.has_ended = false;
  if (std::exchange(thread.has_begun, true)) {
    switch_stacks(scheduler, thread.place);
  } else {
    begin(thread);
  }
  current = nullptr;
}

void run_block(std::span<Thread> threads, bool backwards) {
  const auto count = static_cast<unsigned>(threads.size());
  const auto in_turn = [&](unsigned turn) { return backwards ? count - 1 - turn : turn; };
  Thread& first = threads[in_turn(0)];
  resume(first, in_turn(0));
  for (unsigned turn = 1; turn < count; ++turn) {
    if (first.has_ended) {
      // With no barrier, a plain call will do, and is much faster.
      threadIdx.x = in_turn(turn);
      threads[in_turn(turn)].has_ended = true;
      (*running_kernel)();
    } else {
      resume(threads[in_turn(turn)], in_turn(turn));
    }
  }
  while (!std::ranges::all_of(threads, &Thread::has_ended)) {
    if (std::ranges::any_of(threads, &Thread::has_ended)) {
      fail_at_barrier();
    }
    for (unsigned turn = 0; turn < count; ++turn) {
      resume(threads[in_turn(turn)], in_turn(turn));
    }
  }
}

}  // namespace

cudaError_t run(dim3 blocks, dim3 threads, std::size_t shared,
                const std::function<void()>& kernel) {
  if (blocks.x == 0 || threads.x == 0 || threads.x > 1024 ||
      std::cmp_greater(shared, shared_limit())) {
    return cudaErrorInvalidConfiguration;
  }
  static std::vector<Thread> pool;
  pool.reserve(1024);
  pool.resize(std::max<std::size_t>(pool.size(), threads.x));
  static const std::vector guard(fftarena::shared_guard, std::byte{0xff});
  const std::span memory(fftarena::shared_bytes, shared + fftarena::shared_guard);
  gridDim = blocks;
  blockDim = threads;
  running_kernel = &kernel;
  for (blockIdx.x = 0; blockIdx.x < blocks.x; ++blockIdx.x) {
    std::memset(memory.data(), 0xff, memory.size());
    run_block(std::span(pool).first(threads.x), blockIdx.x % 2 == 1);
    if (std::memcmp(&memory[shared], guard.data(), guard.size()) != 0) {
      return cudaErrorIllegalAddress;
    }
  }
  return cudaSuccess;
}

void mma_16x8x4(double* const* sum, const double* left, double right) {
  static std::array<std::array<double, 3>, 1024> operands;
  const unsigned thread = threadIdx.x;
  operands[thread] = {left[0], left[1], right};
  __syncthreads();
  const auto* warp = &operands[thread - thread % 32];
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned column = thread % 4 * 2 + i % 2;
    for (unsigned k = 0; k < 4; ++k) {
      *sum[i] += warp[thread % 32 / 4 * 4 + k][i / 2] * warp[column * 4 + k][2];
    }
  }
  __syncthreads();
}

}  // namespace emulation

void __syncthreads() {  // NOLINT
  if (emulation::current == nullptr) {
    emulation::fail_at_barrier();
  }
  emulation::switch_stacks(emulation::current->place, emulation::scheduler);
}
