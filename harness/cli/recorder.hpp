#pragma once

#include <optional>

#include "harness/cli/progress.hpp"
#include "harness/cli/summary.hpp"
#include "harness/core/host_load.hpp"
#include "harness/run/input_copies.hpp"
#include "harness/run/request.hpp"
#include "harness/run/scheduler.hpp"
#include "harness/run/store.hpp"

namespace fftarena {

/// From a command line to stored records: what `run`, `verify` and `race` have in common.
class Recorder {
 public:
  /// Checks all that was asked for, and writes nothing. Throws UsageError.
  explicit Recorder(RunOptions options);

  [[nodiscard]] bool has_work_anywhere() const { return agenda_.has_work_anywhere(); }

  /// Claims the folder, and works through this shard's cases. Returns null if it has none.
  const Summary* record();

  /// After `record`.
  [[nodiscard]] const Store& store() const { return *store_; }

  [[nodiscard]] KnownFailures& known_failures() { return known_; }
  /// What was asked for and could not be judged, each with its cause.
  [[nodiscard]] const std::vector<std::string>& missing() const { return request_.missing; }

  /// Under a launcher, every rank gets a file of its own.
  [[nodiscard]] std::string own_document(const std::string& file) const;

  /// Waits for the other ranks if need be, says what is missing, and returns the exit code. A rank
  /// that has not judged anything passes if another has.
  [[nodiscard]] ExitCode finish(ExitCode verdict, bool has_judged = false) const;

 private:
  Json open_context(const Strings& input_copies);
  /// `records` begins with those that an interrupted run has left.
  void record_task(const CaseTask& task, std::vector<Record>& records, Progress& progress);
  void complete(const CaseTask& task, Record& record) const;
  void note_if_too_large(const CaseTask& task, const std::vector<Record>& records);

  /// Since the last task began. No worker of a race outlives a task, so all other load is foreign.
  LoadWatch load_;
  const RunOptions options_;
  const Shard shard_;
  KnownFailures known_;
  const Catalogue catalogue_;
  Request request_;
  InputCopies inputs_;
  Agenda agenda_;
  Summary summary_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<Scheduler> scheduler_;
  /// The first of the user's cases that no variant had the host's memory for.
  std::optional<std::string> too_large_;
};

}  // namespace fftarena
