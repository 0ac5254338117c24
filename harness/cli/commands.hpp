#pragma once

#include <string>
#include <vector>

#include "harness/run/options.hpp"

namespace fftarena {

ExitCode list_command(const std::vector<std::string>& plugins, bool as_json);

/// `run` and `verify`.
ExitCode run_command(const RunOptions& options);

/// Writes report.html and report.md into `out`, or into the only folder if `out` is empty.
ExitCode report_command(const std::vector<std::string>& folders, const std::string& out);

/// One line on standard error.
void complain(const std::string& message);

}  // namespace fftarena
