// Runs a kernel's blocks one after another. Each thread is a coroutine that runs alone from one
// barrier to the next, in an order that alternates, on shared memory that starts as NaNs. So a
// missing barrier gives a wrong answer, though only a real device can show other races.

#include <cuda_runtime_api.h>
#include <ucontext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>

namespace fftarena {

constexpr std::size_t shared_guard = 4096;
// NOLINTNEXTLINE(modernize-avoid-c-arrays): as the kernels declare it
alignas(16) std::byte shared_bytes[emulation::most_shared_bytes + shared_guard];

}  // namespace fftarena

namespace emulation {
namespace {

struct Thread {
  ucontext_t context{};
  std::vector<std::byte> stack = std::vector<std::byte>(std::size_t{64} << 10);
  bool has_ended = false;
};

ucontext_t scheduler;
/// Null while threads run as plain calls.
Thread* current = nullptr;
const std::function<void()>* running_kernel = nullptr;

[[noreturn]] void fail_at_barrier() {
  std::fputs("some of a block's threads wait at a barrier that others never reach\n", stderr);
  std::abort();
}

void resume(Thread& thread, unsigned number) {
  threadIdx.x = number;
  current = &thread;
  swapcontext(&scheduler, &thread.context);
  current = nullptr;
}

void start(Thread& thread, unsigned number) {
  thread.has_ended = false;
  getcontext(&thread.context);
  thread.context.uc_stack = {
      .ss_sp = thread.stack.data(), .ss_flags = 0, .ss_size = thread.stack.size()};
  thread.context.uc_link = &scheduler;
  makecontext(
      &thread.context,
      [] {
        (*running_kernel)();
        current->has_ended = true;
      },
      0);
  resume(thread, number);
}

void run_block(std::span<Thread> threads, bool backwards) {
  const auto count = static_cast<unsigned>(threads.size());
  const auto in_turn = [&](unsigned turn) { return backwards ? count - 1 - turn : turn; };
  Thread& first = threads[in_turn(0)];
  start(first, in_turn(0));
  for (unsigned turn = 1; turn < count; ++turn) {
    if (first.has_ended) {
      // With no barrier, a plain call will do, and is much faster.
      threadIdx.x = in_turn(turn);
      threads[in_turn(turn)].has_ended = true;
      (*running_kernel)();
    } else {
      start(threads[in_turn(turn)], in_turn(turn));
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
  if (blocks.x == 0 || threads.x == 0 || threads.x > 1024 || shared > most_shared_bytes) {
    return cudaErrorInvalidConfiguration;
  }
  static std::vector<Thread> pool;
  pool.resize(std::max<std::size_t>(pool.size(), threads.x));
  const std::span memory(fftarena::shared_bytes, shared + fftarena::shared_guard);
  gridDim = blocks;
  blockDim = threads;
  running_kernel = &kernel;
  for (blockIdx.x = 0; blockIdx.x < blocks.x; ++blockIdx.x) {
    std::ranges::fill(memory, std::byte{0xff});
    run_block(std::span(pool).first(threads.x), blockIdx.x % 2 == 1);
    if (std::ranges::any_of(memory.subspan(shared), [](auto b) { return b != std::byte{0xff}; })) {
      return cudaErrorIllegalAddress;
    }
  }
  return cudaSuccess;
}

}  // namespace emulation

void __syncthreads() {  // NOLINT
  if (emulation::current == nullptr) {
    emulation::fail_at_barrier();
  }
  swapcontext(&emulation::current->context, &emulation::scheduler);
}
