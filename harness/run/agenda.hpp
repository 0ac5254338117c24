#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/catalogue.hpp"
#include "harness/run/options.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// What the items of one suite and one choice of variants share.
struct Lineup {
  std::shared_ptr<const Suite> suite;
  /// It lacks the case, the folder and the ceilings.
  Job job;
  /// The user's choice; empty if there is none.
  std::vector<Precision> precisions;
};

/// A case or a sweep, as the user or a preset wrote it.
struct AgendaItem {
  std::shared_ptr<const Lineup> lineup;
  std::string text;
  /// For messages: the line of a file that it comes from, if any.
  std::string origin = {};
  /// A preset's restriction; empty if there is none.
  std::vector<Precision> precisions = {};
  bool from_preset = false;
};

/// What a run will do. It makes a sweep's jobs one at a time, so its memory does not grow with
/// them.
class Agenda {
 public:
  /// Checks every case. Throws UsageError.
  explicit Agenda(const std::vector<AgendaItem>& items);

  [[nodiscard]] std::size_t records() const { return records_; }

  /// For each suite, a job with no case and with every entry that the run uses.
  [[nodiscard]] const std::vector<Job>& casts() const { return casts_; }

  /// One for each problem. Two spellings of a case give no variant two records.
  void for_each_job(const std::function<void(Job job)>& visit) const;

 private:
  struct Resolved {
    AgendaItem item;
    /// One or the other.
    std::optional<Sweep> sweep;
    std::vector<Case> cases;
  };
  using CaseVisit = std::function<void(const Resolved& resolved, const Case& problem)>;

  static void for_each_case(const Resolved& resolved, const CaseVisit& visit);
  void add_to_cast(const Job& job);

  std::vector<Resolved> resolved_;
  /// The sorted hashes of the problems that may come more than once.
  std::vector<std::size_t> repeated_;
  std::vector<Job> casts_;
  std::size_t records_ = 0;
};

}  // namespace fftarena
