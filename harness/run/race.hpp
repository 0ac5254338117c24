#pragma once

#include <functional>
#include <map>

#include "harness/run/options.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// OpenMP's threads spin at a barrier, and on a busy machine that costs the referee a time slice or
/// two each time. This has them sleep instead, unless the user has chosen.
void let_threads_sleep(CaseTask& task);

/// Times two builds of a variant in pairs, over many restarts of their workers.
class Race {
 public:
  using Say = std::function<void(const std::string& line)>;

  /// Records, by label.
  using Failures = std::map<std::string, Record>;

  /// `races` is the number of races in the whole command, among which the error rate is shared.
  Race(const RaceOptions& options, double timeout, std::size_t races, Say complain)
      : options_(options), timeout_(timeout), races_(races), complain_(std::move(complain)) {}

  /// `records` are all of a task's. Of each variant that is right in both builds, the new one's
  /// record gets `race`, or else the record of a build that failed in a restart is replaced. If the
  /// referee cannot race them, it complains.
  void run(const CaseTask& task, std::vector<Record>& records) const;

 private:
  /// The task's entries are the base and the new build. Throws if one fails, or the referee does.
  [[nodiscard]] RaceResult race_pair(const CaseTask& task, Failures& failures) const;

  RaceOptions options_;
  double timeout_;
  std::size_t races_;
  Say complain_;
};

}  // namespace fftarena
