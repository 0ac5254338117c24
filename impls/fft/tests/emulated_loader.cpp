// In place of NVRTC: runs the mixed-radix kernel's own code, with its constants as variables.

#include <algorithm>
#include <array>

#include "impls/fft/kernels/mixed/kernel.hpp"
#include "impls/fft/kernels/mixed/loader.hpp"

namespace fftarena::kernels::fft::mixed {
namespace {

/// No round has a barrier within it, so each thread can set this before each of its rounds.
RoundCode current_round;

using Meanwhile = std::function<void()>;
template <class Real>
using RunRound = void (*)(const Tile<Real>&, const Meanwhile&);

/// For a radix of 0, the mirror round. Null for one that the planner must not choose.
template <class Real, int Radix>
constexpr RunRound<Real> round_function() {
  if constexpr (Radix == 0) {
    return run_round<MirrorPair<Real, current_round>, current_round>;
  } else if constexpr (Radix <= max_prime || first_stage(Radix) < Radix) {
    return run_round<Butterfly<Real, current_round, Radix>, current_round>;
  } else {
    return nullptr;
  }
}

template <class Real>
void run_thread(const LaunchCode& code, const Arguments& arguments) {
  static constexpr auto functions = []<int... Radix>(std::integer_sequence<int, Radix...>) {
    return std::array{round_function<Real, Radix>()...};
  }(std::make_integer_sequence<int, max_values(sizeof(Real)) + 1>());
  const auto run_tile = [&](const Task& task, const Meanwhile& meanwhile) {
    const Tile<Real> tile(code.passes[task.pass], arguments.passes[task.pass], task);
    const std::vector<RoundCode>& rounds = code.rounds[task.pass].codes;
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      if (i > 0) {
        __syncthreads();
      }
      current_round = rounds[i];
      functions.at(is_mirror_round(rounds[i]) ? 0 : rounds[i].radix)(tile,
                                                                     i > 0 ? Nothing() : meanwhile);
    }
  };
  if (code.passes.size() > 1) {
    run_tasks(arguments, run_tile);
  } else {
    run_tile({0, block_number(), 0, 0, {}}, Nothing());
  }
}

/// Blocks run one at a time here, so a task that lacks a wait would not show in the planned order.
/// This order keeps to the waits alone: of the tasks that are ready, it takes the first pass's
/// latest if `runs_ahead`, and else the last pass's. Throws if the planned order could deadlock.
std::vector<Task> most_hostile_order(const Arguments& arguments, bool runs_ahead) {
  std::vector<Task> left(arguments.tasks, arguments.tasks + arguments.task_count);
  std::map<int, int> counters;
  const auto is_ready = [&](const Task& task) {
    return std::ranges::all_of(task.waits.items, [&](Wait wait) {
      return wait.count == 0 || counters[wait.counter] == wait.count;
    });
  };
  for (const Task& task : left) {
    if (!is_ready(task)) {
      throw std::logic_error("a task waits for one that comes after it");
    }
    ++counters[counter_of(task.slab, task.pass)];
  }
  counters.clear();
  std::ranges::reverse(left);
  std::ranges::stable_sort(left, {},
                           [&](const Task& task) { return runs_ahead ? task.pass : -task.pass; });
  std::vector<Task> order;
  while (!left.empty()) {
    const auto next = std::ranges::find_if(left, is_ready);
    ++counters[counter_of(next->slab, next->pass)];
    order.push_back(*next);
    left.erase(next);
  }
  return order;
}

}  // namespace

Kernel load_kernel(const LaunchCode& code) {
  return [code, runs_ahead = false](Arguments arguments, Size block_count, cudaStream_t) mutable {
    runs_ahead = !runs_ahead;
    const std::vector<Task> tasks = most_hostile_order(arguments, runs_ahead);
    arguments.tasks = tasks.data();
    const auto run = code.block.real_bytes == 4 ? run_thread<float> : run_thread<double>;
    cuda::check(emulation::run(dim3(block_count), dim3(code.block.threads), code.shared_bytes,
                               [&] { run(code, arguments); }),
                "starting a kernel");
  };
}

}  // namespace fftarena::kernels::fft::mixed
