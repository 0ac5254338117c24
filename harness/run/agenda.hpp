#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/core/digest.hpp"
#include "harness/run/catalogue.hpp"
#include "harness/run/options.hpp"
#include "harness/run/shard.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// What the items of one suite and one choice of variants share.
struct TaskTemplate {
  std::shared_ptr<const Suite> suite;
  /// It lacks the case, the folder and the ceilings.
  CaseTask task;
  /// The user's choice; empty if there is none.
  std::vector<Precision> precisions;
};

/// A case or a sweep, as the user or a preset wrote it.
struct AgendaItem {
  std::shared_ptr<const TaskTemplate> prototype;
  std::string text;
  /// For messages: the line of a file that it comes from, if any.
  std::string origin = {};
  /// A preset's choice, which also restricts the user's; empty if there is none.
  std::vector<Precision> precisions = {};
  bool from_preset = false;
  /// A preset's count of threads, if positive.
  int threads = 0;
};

/// What a run will do. It makes a sweep's tasks one at a time, so its memory does not grow with
/// them.
class Agenda {
 public:
  /// Checks every case. Throws UsageError.
  explicit Agenda(const std::vector<AgendaItem>& items, Shard shard = {});

  [[nodiscard]] const Shard& shard() const { return shard_; }

  /// These three cover all shards. The functions after them cover only this process's shard.
  [[nodiscard]] bool has_work_anywhere() const { return has_work_anywhere_; }
  [[nodiscard]] std::string cases_digest() const { return cases_digest_.text(); }
  [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }

  [[nodiscard]] std::size_t records() const { return records_; }
  [[nodiscard]] std::string records_digest() const { return records_digest_.text(); }

  /// For each suite, a task with no case and with every entry that the run uses.
  [[nodiscard]] const std::vector<CaseTask>& suite_tasks() const { return suite_tasks_; }

  /// From now on, tasks read these copies in place of the user's input files.
  void read_inputs_from(Strings copies) { input_copies_ = std::move(copies); }

  /// One for each problem. Two spellings of a case give no variant two records.
  void for_each_task(const std::function<void(CaseTask task)>& visit) const;

 private:
  struct Resolved {
    AgendaItem item;
    /// One or the other.
    std::optional<Sweep> sweep;
    std::vector<Case> cases;
  };
  using CaseVisit = std::function<void(const Resolved& resolved, const Case& problem)>;

  [[nodiscard]] std::vector<Case> resolve(const AgendaItem& item, const std::string& text) const;
  void for_each_case(const Resolved& resolved, const CaseVisit& visit) const;
  void add_to_suite_task(const CaseTask& task);

  std::vector<Resolved> resolved_;
  std::set<std::string> warnings_;
  Strings input_copies_;
  /// The sorted hashes of the problems that may come more than once.
  std::vector<std::size_t> repeated_;
  std::vector<CaseTask> suite_tasks_;
  std::size_t records_ = 0;
  Shard shard_;
  /// Cases are dealt out in turn, by a hash of their suite and key. Empty if there is one shard.
  std::unordered_map<std::size_t, int> shard_of_;
  bool has_work_anywhere_ = false;
  Digest cases_digest_;
  Digest records_digest_;
};

}  // namespace fftarena
