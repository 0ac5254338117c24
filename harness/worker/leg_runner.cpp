#include "harness/worker/leg_runner.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/core/clock_noise.hpp"
#include "harness/core/host_load.hpp"
#include "harness/core/statistics.hpp"

namespace fftarena {
namespace {

constexpr double max_waiting_in_a_sample = 0.1;

/// Reading two clocks in turn, and the end of the referee's threads, look like so much work.
constexpr double min_work_of_a_thread = 5e-6;

/// For the rest of the process's life.
void stay_on(int core) {
  // The referee's threads would inherit the one core, and spin on it in turns.
  omp_pause_resource_all(omp_pause_soft);
  omp_set_num_threads(1);
  const cpu_set_t set = core_set({core});
  sched_setaffinity(0, sizeof set, &set);
}

}  // namespace

LegRunner::LegRunner(Sampler& sampler, Executor& executor, bool has_device)
    : sampler_(sampler), executor_(executor) {
  const Stopwatch watch;
  bool was_alone = false;
  traits_.sample_cost = HUGE_VAL;
  for (int i = 0; i < 4 && (i == 0 || watch.seconds() < Sampler::slow_seconds / 10); ++i) {
    const Stopwatch cost;
    const auto execution = i == 0 ? sampler.begin() : sampler.sample(Span::execute);
    traits_.sample_cost = std::min(traits_.sample_cost, cost.seconds());
    was_alone = was_alone ||
                execution.other_threads_seconds < min_work_of_a_thread + execution.seconds / 50;
    executor.set_measures_waiting(true);
  }
  traits_.has_threads = !was_alone || sampler.uses_pool();
  traits_.is_serial = !traits_.has_threads && !has_device;
  traits_.is_timed_by_device = !sampler.depends_on_host(Span::execute);
}

Leg LegRunner::run(const LegShape& shape) {
  if (shape.core >= 0 && !std::exchange(is_pinned_, true)) {
    stay_on(shape.core);
  }
  executor_.set_occasion("being timed", "in a timed execution, ");
  executor_.set_measures_waiting(shape.measures_waiting);
  for (int i = 0; i < shape.warm_ups; ++i) {
    sampler_.sample(Span::execute);
  }
  std::vector<double> clean;
  std::vector<double> disturbed;
  for (int i = 0; i < shape.samples; ++i) {
    const Executor::Execution execution = sampler_.sample(Span::execute);
    const double seconds = paced_by_queuing(execution.seconds, execution.queue_seconds.value_or(0));
    const WaitWatch::Reading& waiting = execution.waiting;
    if (traits_.is_serial) {
      // One thread's waiting can simply be taken off. Some of it may lie outside the clock.
      const bool has_waited = waiting.waited > 0 && waiting.waited < waiting.elapsed;
      clean.push_back(has_waited ? std::min(seconds, waiting.elapsed - waiting.waited) : seconds);
    } else {
      const bool may_have_waited =
          waiting.waited > max_waiting_in_a_sample * seconds || sampler_.has_transient_threads();
      (may_have_waited && !traits_.is_timed_by_device ? disturbed : clean).push_back(seconds);
    }
  }
  return {median(clean.empty() ? disturbed : clean), clean.empty()};
}

}  // namespace fftarena
