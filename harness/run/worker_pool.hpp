#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "harness/core/installation.hpp"
#include "harness/run/worker.hpp"

namespace fftarena {

/// Long-lived workers, one for each environment and for each of the user's libraries. A worker is
/// replaced after any failure in it, or once it has grown much.
class WorkerPool {
 public:
  using Report = std::function<void(Record record)>;

  /// The latest problems that a variant has planned in a worker, oldest first.
  using History = std::vector<EarlierProblem>;

  struct Failure {
    Entry entry;
    /// It is `unjudged` if the harness failed.
    Record record;
    /// Whether no other variant could have damaged the worker.
    bool alone;
    /// By label, of each variant of the suite that has run in the worker.
    std::map<std::string, History> histories;
  };

  /// The entries of a task that have not been reported.
  struct Leftovers {
    std::vector<Failure> failures;
    /// Those that a lost worker did not get to.
    std::vector<Entry> unfinished;
  };

  /// Entries with the same environment can share a worker. Two builds of a plug-in cannot, as the
  /// system's loader would give both the first one's libraries and static data. Each variant from a
  /// module's loader, and each Python file, has a worker of its own.
  using Needs = std::tuple<Strings, std::string, std::string, std::string>;
  static Needs needs(const Entry& entry) {
    return {entry.environment, entry.option.empty() ? "" : entry.name, entry.build,
            is_python_file(entry.module) ? entry.module : ""};
  }

  explicit WorkerPool(double timeout) : timeout_(timeout) {}

  /// Returns the task's ceilings with those that its only entry needs. Throws WorkerLost.
  std::map<std::string, Numbers> measure_ceilings(const CaseTask& task);

  /// All entries of `task` have the same needs. Reports those that do not fail.
  Leftovers run_once(const CaseTask& task, const Report& report);

  /// The entry's next task gets a fresh worker.
  void retire(const Entry& entry) { workers_.erase(needs(entry)); }

 private:
  struct PooledWorker {
    Worker worker;
    /// By suite and variant.
    std::map<std::pair<std::string, std::string>, History> histories;
    /// Its resident memory after its first task.
    std::optional<Size> fresh_bytes;
  };

  class EventTracker;

  PooledWorker& worker_for(const Entry& entry);
  /// Repeats an entry that killed its worker during a probe, with probes off. The crash is only an
  /// observation, unless it happens without the probe too.
  Leftovers run_unprobed(CaseTask task, const Entry& entry, const Json& probe,
                         const WorkerLost& lost, const Report& report);

  double timeout_;
  std::map<Needs, std::unique_ptr<PooledWorker>> workers_;
};

}  // namespace fftarena
