#pragma once

#include "harness/run/worker_pool.hpp"

namespace fftarena {

/// How many executions a failed variant is given to reproduce a race condition.
inline constexpr Size race_executions = 1000;

/// Runs tasks, and finds out whose fault each failure is.
class Scheduler {
 public:
  using Report = WorkerPool::Report;
  using Complain = std::function<void(const std::string& trouble)>;

  explicit Scheduler(double timeout) : workers_(timeout) {}

  [[nodiscard]] WorkerPool& workers() { return workers_; }

  /// Reports a record for each entry as soon as it is known, or complains that the referee could
  /// not judge it. An entry that turns out to have damaged another is reported a second time.
  ///
  /// A failure is repeated alone in a fresh worker, with many executions. If it passes there, it is
  /// tried after the variant's own earlier problems, and a wrong answer then beside each neighbour.
  void run(const CaseTask& task, const Report& report, const Complain& complain);

 private:
  using Failure = WorkerPool::Failure;

  /// In a fresh worker, runs the task's first entry on the `earlier` problems, and then the task.
  /// Returns the record of its last entry.
  Record run_afresh(const CaseTask& task, const WorkerPool::History& earlier);
  /// Returns the final record. If it names a `culprit`, that is another entry of the task.
  Record investigate(const CaseTask& task, const Failure& first);
  /// The label of a neighbour beside which the variant fails each time.
  std::optional<std::string> find_culprit(CaseTask task, const Failure& failure);

  WorkerPool workers_;
};

}  // namespace fftarena
