#pragma once

#include <deque>
#include <memory>

#include "harness/worker/trial.hpp"

namespace fftarena {

/// Takes the entries of a task through their trials, and sends a record for each that is settled.
class TaskRunner {
 public:
  TaskRunner(CaseTask task, const Channel& parent);

  /// From start to end.
  void run();

  /// For the one entry of a race's restart. Each gives the reply to the request of its name, which
  /// means nothing if the entry has got a record.
  Json enter();
  Json leg(const Json& request);
  Json leave();

 private:
  /// Returns the entries that take the problem. If there are any, its reference is ready.
  std::vector<int> open();
  /// Takes each trial through a stage. Those that it settles are reported and leave the list.
  void advance(std::vector<int>& entries, const std::function<void(Trial&)>& stage);
  /// Whether the one entry is still unsettled afterwards.
  bool advance_alone(std::span<const Trial::Step> steps);
  void time(std::vector<int>& group);

  const CaseTask task_;
  Messenger messenger_;
  std::unique_ptr<Workload> workload_;
  TrialSetting setting_;
  std::deque<Trial> trials_;
};

}  // namespace fftarena
