#include "harness/worker/executor.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include <fftarena/array_arithmetic.hpp>

#include "harness/core/float_state.hpp"
#include "harness/results/record.hpp"

namespace fftarena {
namespace {

/// Longer than a busy host's time slice, and than it takes to fill a stream's queue.
constexpr double gate_timeout_seconds = 10e-3;

constexpr double quick_seconds = 0.02;

/// This many faults in a row rule out a race condition.
constexpr int conclusive_run = 3;

/// On a shared GPU any wait can be long. The chance that this many waits after an execution all
/// exceed as many waits for an idle device is 1 in 13,000, and they must exceed them twofold.
constexpr int conclusive_waits = 8;

/// Waiting for an idle device usually takes less than this.
double lingering_margin(double execution_seconds) {
  return std::max(50e-6, 0.02 * execution_seconds);
}

const char* range_name(const Turn& turn) {
  if (turn.mode == Turn::Mode::sample) {
    return turn.span == Span::execute ? "execute" : "end_to_end";
  }
  return turn.mode == Turn::Mode::first ? "first" : "untimed";
}

}  // namespace

Executor::Executor(const RunSettings& run, Rig& rig, Device* device, Messenger& messenger,
                   Work on_first_fault)
    : run_(run),
      rig_(rig),
      device_(device),
      messenger_(messenger),
      on_first_fault_(std::move(on_first_fault)),
      on_device_(rig.traits().on_device) {}

void Executor::set_occasion(std::string activity, std::string opening) {
  activity_ = std::move(activity);
  opening_ = std::move(opening);
  was_quick_ = false;
}

void Executor::note_float_change(const std::optional<std::string>& change, const char* doing) {
  if (change && !float_change_) {
    float_change_ = fmt::format("{} left {}", doing, *change);
  }
}

void Executor::restore_floats(const char* doing) {
  note_float_change(restore_float_state_of_all_threads(), doing);
}

void Executor::run_on_devices_clock(Execution& execution) {
  // With loading still queued, the gate's timeout would begin late.
  device_->synchronize();
  if (is_gated_) {
    device_->close_gate(gate_timeout_seconds);
  }
  if (run_.flush_cache) {
    device_->flush_cache();
  }
  device_->start_clock();
  const double queue_seconds = wall_seconds(nullptr, [&] { rig_.run(); });
  execution.seconds = device_->stop_clock_before([&] { rig_.freeze(); });
  // The copy of a Python variant's result follows the clock, and is not work that the plan left.
  device_->synchronize();
  if (is_gated_ && device_->gate_held()) {
    ++gates_held_;
    execution.queue_seconds = queue_seconds;
  } else if (is_gated_) {
    execution.has_gate_timed_out = true;
    // A busy host misses a gate now and then. Long work has nothing to gain from one.
    is_gated_ =
        ++gates_timed_out_ <= 2 + gates_held_ / 4 && execution.seconds < gate_timeout_seconds;
  }
}

void Executor::run_on_hosts_clock(Execution& execution) {
  execution.seconds = wall_seconds(device_, [&] { rig_.run(); });
  rig_.freeze();
  wait_for(device_);
}

void Executor::run(const Turn& turn, Execution& execution) {
  const TraceRange range(range_name(turn));
  const bool is_sample = turn.mode == Turn::Mode::sample;
  if (avoids_threads_ && (is_sample || turn.mode == Turn::Mode::in_phases)) {
    omp_pause_resource_all(omp_pause_soft);
  }
  const auto waits = measures_waiting_ ? std::optional<WaitWatch>(std::in_place) : std::nullopt;
  const double others_before = waits ? other_threads_seconds() : 0;
  // The harness's own stores must have drained before the clock starts.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (is_sample && on_device_ && turn.span == Span::execute) {
    run_on_devices_clock(execution);
  } else if (is_sample || turn.mode == Turn::Mode::first) {
    if (is_sample && device_ != nullptr && run_.flush_cache) {
      device_->flush_cache();
    }
    run_on_hosts_clock(execution);
  } else {
    const Stopwatch watch;
    execution.phases = rig_.run();
    rig_.freeze();
    wait_for(device_);
    execution.seconds = watch.seconds();
  }
  if (waits) {
    execution.other_threads_seconds = other_threads_seconds() - others_before;
    execution.waiting = waits->read();
  }
  // A plan without phases has not executed in such a turn.
  if (device_ != nullptr && turn.mode != Turn::Mode::in_phases) {
    time_waits(execution);
  }
}

void Executor::time_waits(Execution& execution) {
  const auto wait = [&] { return wall_seconds(nullptr, [&] { device_->synchronize_all(); }); };
  if (grace_seconds_ > 0) {
    // Sleeping would cool the caches more than an execution does.
    for (const Stopwatch watch; watch.seconds() < grace_seconds_;) {
    }
    execution.idle_seconds = wait();
    return;
  }
  execution.busy_seconds = wait() - lingering_margin(execution.seconds);
  if (execution.busy_seconds > 0) {
    device_->hold(0);
    device_->synchronize();
    execution.idle_seconds = wait();
  }
}

Executor::Execution Executor::try_out(const Turn& turn, const Hooks& hooks) {
  const Stopwatch watch;
  const auto announce_referee = [&](const char* activity) {
    if (!was_quick_) {
      messenger_.announce(activity, false);
    }
  };
  Execution execution;
  keep_arithmetic_on_one_core(turn.mode != Turn::Mode::sample || avoids_threads_);
  announce_referee("getting its input");
  rig_.choose(turn);
  const auto load_and_run = [&] {
    rig_.load();
    messenger_.announce(activity_, true);
    run(turn, execution);
  };
  if (hooks.around) {
    hooks.around(load_and_run);
  } else {
    load_and_run();
  }
  // OpenMP's threads spin once they are woken, so they are not asked after every execution.
  note_float_change(restore_float_state(), "executing");
  if (float_change_ || turn.data == Turn::Data::main || turn.data == Turn::Data::second) {
    restore_floats("executing");
  }
  const bool has_output = turn.mode != Turn::Mode::in_phases || !execution.phases.empty();
  if (has_output && turn.data != Turn::Data::probe) {
    announce_referee("being judged");
    const TraceRange range("judge");
    execution.finding = rig_.check(hooks.on_fetched);
  }
  // Without fresh inputs, the second one comes between any two samples.
  const bool recurs = turn.data == Turn::Data::fresh ||
                      (turn.data == Turn::Data::second && !rig_.has_fresh_inputs());
  was_quick_ = recurs && watch.seconds() < quick_seconds;
  return execution;
}

void Executor::count(const Finding& finding) {
  if (finding.is_late) {
    mark_wrong(finding.verdict.accuracy,
               device_ != nullptr
                   ? "its output changed after the plan's stream had finished: it left "
                     "work on another stream or thread, and did not join it"
                   : "its output changed after execute had returned: it left work to "
                     "another thread, and did not wait for it");
  }
  ++tally_.executions;
  if (!finding.verdict.fault) {
    faults_in_a_row_ = 0;
    return;
  }
  ++tally_.wrong;
  ++faults_in_a_row_;
  if (!tally_.first_fault) {
    tally_.first_fault = finding.verdict;
    tally_.first_fault->fault = opening_ + *finding.verdict.fault;
    on_first_fault_();
  }
}

void Executor::mark_wrong(const Accuracy& accuracy, const std::string& fault) {
  tally_.is_certain = !tally_.first_fault;
  count({{accuracy, fault}});
  throw FoundWrong();
}

void Executor::see_whether_the_input_matters() {
  const Size passed = tally_.executions - tally_.wrong;
  Verdict verdict = try_out({Turn::Data::second}, {}).finding.verdict;
  if (verdict.fault) {
    verdict.fault = fmt::format("after {} right executions, and on an input that it had passed, {}",
                                passed, *verdict.fault);
    tally_.first_fault = std::move(verdict);
    on_first_fault_();
  }
}

bool Executor::leaves_device_busy(const Turn& turn, const Execution& first) {
  double min_busy = first.busy_seconds;
  double max_idle = first.idle_seconds;
  const std::string opening = opening_;
  // The first wait after an execution can be slow even on an idle device, since the driver visits
  // every stream of the process. So the first and the last repetition give any work that was left
  // the time to end, and their waits count as those for an idle device.
  const double grace = 2 * (first.busy_seconds + lingering_margin(first.seconds));
  constexpr int repetitions = conclusive_waits + 1;
  for (int i = 1; i <= repetitions && min_busy > 2 * max_idle; ++i) {
    // A fault in one of these is not the first execution's.
    if (opening.empty()) {
      opening_ = i == 1 ? "on its second execution, " : "in a repeated execution, ";
    }
    const bool has_grace = i == 1 || i == repetitions;
    grace_seconds_ = has_grace ? grace : 0;
    const Execution again = try_out(turn, {});
    grace_seconds_ = 0;
    count(again.finding);
    min_busy = has_grace ? min_busy : std::min(min_busy, again.busy_seconds);
    max_idle = std::max(max_idle, again.idle_seconds);
  }
  opening_ = opening;
  return min_busy > 2 * max_idle;
}

Executor::Execution Executor::execute(const Turn& turn, const Hooks& hooks) {
  const bool is_fresh = turn.data == Turn::Data::fresh;
  if (is_fresh && !rig_.has_fresh_inputs() && turn.mode != Turn::Mode::first) {
    // So at least no execution gets the data of the one before it.
    execute({Turn::Data::second});
  }
  Execution execution = try_out(turn, hooks);
  const Finding& finding = execution.finding;
  count(finding);

  if (finding.verdict.fault && !is_fresh) {
    const bool is_first_fault = tally_.wrong == 1;
    const Finding again = try_out(turn, {}).finding;
    count(again);
    if (again.verdict.fault) {
      tally_.is_certain = is_first_fault;
      if (is_first_fault && turn.data == Turn::Data::hard) {
        see_whether_the_input_matters();
      }
      throw FoundWrong();
    }
  }
  if (faults_in_a_row_ >= conclusive_run) {
    throw FoundWrong();
  }

  if (leaves_device_busy(turn, execution)) {
    mark_wrong(finding.verdict.accuracy, busy_device_fault);
  }
  return execution;
}

void Executor::check_guards() {
  messenger_.announce("being judged", false);
  if (!avoids_threads_) {
    restore_floats("executing");
  }
  if (auto fault = rig_.stray_write()) {
    --tally_.executions;
    mark_wrong({}, *fault);
  }
}

}  // namespace fftarena
