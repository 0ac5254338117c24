#include "harness/worker/task_runner.hpp"

#include <algorithm>
#include <array>

#include <fftarena/phases.hpp>

#include "harness/core/float_state.hpp"
#include "harness/worker/lookup.hpp"

namespace fftarena {
namespace {

std::unique_ptr<Workload> read_workload(const CaseTask& task, Messenger& messenger) {
  // OpenMP ends the process if a thread cannot start, and here that is no variant's doing.
  messenger.announce("starting its threads", false);
  restore_float_state_of_all_threads();
  messenger.announce("reading the case", false);
  const SuiteContext context{.inputs = task.run.inputs_to_read(),
                             .options = Settings(task.run.suite_options),
                             .seed = task.run.seed};
  return find_suite(task.suite, task.suite_module)
      .workload(task.spelling, parse_precision(task.precision), context);
}

}  // namespace

TaskRunner::TaskRunner(CaseTask task, const Channel& parent)
    : task_(std::move(task)),
      messenger_(parent),
      workload_(read_workload(task_, messenger_)),
      setting_{task_, *workload_, messenger_} {}

std::vector<int> TaskRunner::open() {
  std::vector<int> takers;
  for (const Entry& entry : task_.entries) {
    takers.push_back(static_cast<int>(trials_.size()));
    trials_.emplace_back(setting_, entry);
  }
  advance(takers, [](Trial& trial) { trial.take(&Trial::ask); });
  if (takers.empty()) {
    return takers;
  }
  messenger_.turn_to(no_entry);
  messenger_.announce("computing the reference", false);
  restore_float_state_of_all_threads();
  host_phase(nullptr, "reference", [&] { workload_->prepare(); });
  if (const auto* workload = dynamic_cast<const ArrayWorkload*>(workload_.get())) {
    setting_.store.emplace(workload->arrays(), parse_precision(task_.precision));
  }
  return takers;
}

void TaskRunner::advance(std::vector<int>& entries, const std::function<void(Trial&)>& stage) {
  std::vector<int> unsettled;
  for (const int entry : entries) {
    Trial& trial = trials_[entry];
    messenger_.turn_to(entry);
    stage(trial);
    if (!trial.settled()) {
      unsettled.push_back(entry);
      continue;
    }
    trial.drop_plan();
    Record record = trial.record();
    record.problem = workload_->facts();
    messenger_.send("record", {{"record", write_record(record)}});
  }
  entries = std::move(unsettled);
}

/// The variants take turns with each step, so that drift falls on all alike.
void TaskRunner::time(std::vector<int>& group) {
  for (const Trial::Step step : Trial::timed_steps()) {
    advance(group, [step](Trial& trial) { trial.take(step); });
  }
  advance(group, [](Trial& trial) { trial.conclude(); });
}

void TaskRunner::run() {
  // Plans that fit in memory together are timed together.
  std::vector<int> group;
  for (const int entry : open()) {
    std::vector<int> newcomer{entry};
    advance(newcomer, [](Trial& trial) {
      for (const Trial::Step step : Trial::untimed_steps()) {
        trial.take(step);
      }
      if (!trial.wants_timing()) {
        trial.conclude();
      }
    });
    group.insert(group.end(), newcomer.begin(), newcomer.end());
    if (std::ranges::any_of(group, [&](int i) { return trials_[i].crowds_memory(); })) {
      time(group);
    }
  }
  time(group);
}

bool TaskRunner::advance_alone(std::span<const Trial::Step> steps) {
  // With each request, the parent has forgotten whose step it is.
  messenger_.turn_to(no_entry);
  std::vector<int> only{0};
  advance(only, [&](Trial& trial) {
    std::ranges::for_each(steps, [&](Trial::Step step) { trial.take(step); });
  });
  return !only.empty();
}

Json TaskRunner::enter() {
  const bool is_ready = !open().empty() && advance_alone(Trial::steps_before_legs());
  return {{"traits", is_ready ? encode(trials_.front().race().traits) : Json()}};
}

Json TaskRunner::leg(const Json& request) {
  trials_.front().race().shape = decode<LegShape>(request.at("shape"));
  advance_alone(std::array{&Trial::run_leg});
  return {{"leg", encode(trials_.front().race().leg)}};
}

Json TaskRunner::leave() {
  advance_alone(std::array{&Trial::end_legs});
  return {{"disturbance", or_null(trials_.front().race().disturbance)}};
}

}  // namespace fftarena
