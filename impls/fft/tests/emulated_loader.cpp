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

/// Null for a radix that the planner must not choose.
template <class Real, bool Mirrors, int Radix>
constexpr RunRound<Real> round_function() {
  if constexpr (Mirrors && Radix > 0 && Radix <= max_mirror_rows) {
    return run_round<MirrorPairs<Real, current_round, Radix>, current_round>;
  } else if constexpr (!Mirrors && Radix > 0 &&
                       (Radix <= max_prime || first_stage(Radix) < Radix)) {
    return run_round<Butterfly<Real, current_round, Radix>, current_round>;
  } else {
    return nullptr;
  }
}

template <class Real>
void run_one_round(const RoundCode& round, const Tile<Real>& tile, const Meanwhile& meanwhile) {
  static constexpr auto functions = []<int... Radix>(std::integer_sequence<int, Radix...>) {
    return std::array{
        std::array{round_function<Real, false, Radix>(), round_function<Real, true, Radix>()}...};
  }(std::make_integer_sequence<int, max_values(sizeof(Real)) + 1>());
  current_round = round;
  functions.at(round.radix)[is_mirror_round(round) ? 1 : 0](tile, meanwhile);
}

/// What a block gets from its cluster.
struct Inbox {
  std::vector<std::byte> memory;
  Size received_bytes = 0;
  Size expected_bytes = 0;
};

/// A launch of clusters runs twice: the first rounds of all its blocks, and then their other
/// rounds.
bool is_sending = false;
std::vector<Inbox> inboxes;
int cluster_size = 1;

template <class Real>
void run_thread(const LaunchCode& code, const Arguments& arguments) {
  const auto run_tile = [&](const Task& task, const Meanwhile& while_loading,
                            const Meanwhile& once_loaded) {
    const Tile<Real> tile(code.passes[task.pass], arguments.passes[task.pass], task);
    const std::vector<RoundCode>& rounds = code.rounds[task.pass].codes;
    if (code.block.cluster == 1 || is_sending) {
      run_one_round(rounds[0], tile, while_loading);
    }
    for (std::size_t i = 1; i < rounds.size() && !is_sending; ++i) {
      if (i == 1) {
        end_first_round(code.passes[task.pass], tile);
        once_loaded();
      } else {
        __syncthreads();
      }
      run_one_round(rounds[i], tile, Nothing());
    }
  };
  if (code.passes.size() > 1) {
    run_tasks(arguments, run_tile);
  } else {
    cluster_size = code.block.cluster;
    run_block<Real>(code.passes[0], arguments, run_tile);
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

Kernel emulated(const LaunchCode& code) {
  return [code, runs_ahead = false](Arguments arguments, Size block_count, bool /*follows*/,
                                    cudaStream_t) mutable {
    runs_ahead = !runs_ahead;
    const std::vector<Task> tasks = most_hostile_order(arguments, runs_ahead);
    arguments.tasks = tasks.data();
    const auto run = code.block.real_bytes == 4 ? run_thread<float> : run_thread<double>;
    const auto run_blocks = [&] {
      cuda::check(emulation::run(dim3(block_count), dim3(code.block.threads), code.shared_bytes,
                                 [&] { run(code, arguments); }),
                  "starting a kernel");
    };
    if (code.block.cluster > 1) {
      inboxes.assign(block_count, {std::vector(code.shared_bytes, std::byte{0xff})});
      is_sending = true;
      run_blocks();
      is_sending = false;
    }
    run_blocks();
  };
}

}  // namespace

/// The read shows a sanitizer, or a guard page, where a prefetch leaves the array.
void prefetch_line(const void* address) {
  [[maybe_unused]] const char first = *static_cast<const volatile char*>(address);
}

void discard_line(const void* line) {
  std::memset(const_cast<void*>(line), 0xff, line_bytes);
}

int rank_in_cluster() {
  return block_number() % cluster_size;
}

void open_to_cluster(int bytes) {
  inboxes[block_number()].expected_bytes = bytes;
}

void await_open_cluster() {}

template <class Real>
void store_in_block(int rank, Complex<Real>* own, Complex<Real> value) {
  Inbox& inbox = inboxes.at(block_number() - rank_in_cluster() + rank);
  const auto offset = reinterpret_cast<std::byte*>(own) - shared_at<std::byte>(0);
  std::memcpy(&inbox.memory.at(offset), &value, sizeof value);
  inbox.received_bytes += sizeof value;
}

void await_received_bytes() {
  const Inbox& inbox = inboxes[block_number()];
  if (inbox.received_bytes != inbox.expected_bytes) {
    std::fputs("a block expects other bytes than its cluster sends it\n", stderr);
    std::abort();
  }
  if (thread_number() == 0) {
    std::ranges::copy(inbox.memory, shared_at<std::byte>(0));
  }
  __syncthreads();
}

std::vector<Kernel> load_kernels(const std::vector<const LaunchCode*>& codes) {
  if (std::getenv("FFTARENA_EMULATED_NO_NVRTC") != nullptr) {
    throw Unsupported("NVRTC is not installed");
  }
  std::vector<Kernel> kernels(codes.size());
  std::ranges::transform(codes, kernels.begin(),
                         [](const LaunchCode* code) { return emulated(*code); });
  return kernels;
}

}  // namespace fftarena::kernels::fft::mixed
