#pragma once

#include <string>
#include <vector>

#include "harness/run/catalogue.hpp"
#include "harness/run/options.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// What a run will do.
struct Agenda {
  /// One for each problem. Their `run` lacks the folder and the ceilings.
  std::vector<Job> jobs;
  /// What was asked for by name and is unavailable, each with its cause.
  std::vector<std::string> missing;
};

/// Checks every case, file, variant and setting before anything runs. Throws UsageError.
Agenda make_agenda(const RunOptions& options, const Catalogue& catalogue);

/// The arguments that repeat one record of a job, after the cases that its failure needs.
std::vector<std::string> repeat_command(const RunOptions& options, const Job& job,
                                        const Json& record);

}  // namespace fftarena
