#pragma once

#include <string>
#include <vector>

#include "harness/run/catalogue.hpp"
#include "harness/run/options.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// The arguments that repeat one record of a task, after the cases that its failure needs.
std::vector<std::string> repeat_command(const RunOptions& options, const Catalogue& catalogue,
                                        const CaseTask& task, const Record& record);

}  // namespace fftarena
