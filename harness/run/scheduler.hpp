#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "harness/run/worker.hpp"

namespace fftarena {

/// Hands jobs to long-lived workers, one for each environment, and replaces a worker after any
/// failure in it.
class Scheduler {
 public:
  using Report = std::function<void(const Entry& entry, Json record)>;

  explicit Scheduler(double timeout) : timeout_(timeout) {}

  /// Returns the job's ceilings with those that its entries need. Throws WorkerLost.
  std::map<std::string, Numbers> measure_ceilings(const Job& job);

  /// Reports one record for each entry, as soon as it is final. A failure is first repeated, alone,
  /// in a fresh worker.
  void run(const Job& job, const Report& report);

 private:
  struct Seat {
    Worker worker;
    /// The variants whose code has run in it.
    std::set<std::string> users;
  };

  struct Failure {
    Entry entry;
    Json record;
    /// Whether no other variant could have damaged the worker.
    bool alone;
  };

  struct Pass {
    std::vector<Failure> failures;
    /// Those that a lost worker did not get to.
    std::vector<Entry> unfinished;
  };

  Seat& seat(const Strings& environment);
  /// All entries of `job` have one environment. Reports those that do not fail.
  Pass run_once(const Job& job, const Report& report);
  Json repeat(Job job, const Failure& first);

  double timeout_;
  std::map<Strings, std::unique_ptr<Seat>> seats_;
};

}  // namespace fftarena
