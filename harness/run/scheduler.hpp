#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "harness/run/worker.hpp"

namespace fftarena {

/// Hands jobs to long-lived workers, one for each environment and for each of the user's
/// libraries, and replaces a worker after any failure in it, or once it has grown much.
class Scheduler {
 public:
  using Report = std::function<void(Json record)>;

  explicit Scheduler(double timeout) : timeout_(timeout) {}

  /// Returns the job's ceilings with those that its only entry needs. Throws WorkerLost.
  std::map<std::string, Numbers> measure_ceilings(const Job& job);

  /// Reports one record for each entry, as soon as it is final. A failure is first repeated, alone,
  /// in a fresh worker. If it passes there, it is tried once more after the variant's own earlier
  /// problems, since it may have damaged itself.
  void run(const Job& job, const Report& report);

 private:
  /// The latest problems that a variant has planned in a worker, oldest first.
  struct Planned {
    std::string key;
    std::string precision;
  };
  using History = std::deque<Planned>;

  struct Seat {
    Worker worker;
    /// By suite and variant.
    std::map<std::pair<std::string, std::string>, History> histories;
    /// Its resident memory after its first job.
    std::optional<Size> fresh_bytes;
  };

  struct Failure {
    Entry entry;
    Json record;
    /// Whether no other variant could have damaged the worker.
    bool alone;
    History earlier;
  };

  struct Pass {
    std::vector<Failure> failures;
    /// Those that a lost worker did not get to.
    std::vector<Entry> unfinished;
  };

  class Ledger;

  /// Entries with the same environment and library files can share a worker. Two builds of a
  /// plug-in cannot, as the loader would give both the first one's libraries and static data.
  using Needs = std::tuple<Strings, std::vector<std::string>, std::string>;
  static Needs needs(const Entry& entry) { return {entry.environment, entry.files, entry.build}; }

  Seat& seat(const Entry& entry);
  /// All entries of `job` have the same needs. Reports those that do not fail.
  Pass run_once(const Job& job, const Report& report);
  /// For an entry that took its worker down after it had met a probe. That is held against it only
  /// if it happens without the probe too.
  Pass run_unprobed(Job job, const Entry& entry, const Json& observations, const Report& report);
  /// The only entry of `job`, in a fresh worker, after some earlier problems.
  Json run_afresh(const Job& job, const History& earlier);
  Json repeat(Job job, const Failure& first);

  double timeout_;
  std::map<Needs, std::unique_ptr<Seat>> seats_;
};

}  // namespace fftarena
