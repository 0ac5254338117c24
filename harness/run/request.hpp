#pragma once

#include <string>
#include <vector>

#include "harness/run/agenda.hpp"

namespace fftarena {

/// What a command line asks for, in the catalogue's terms.
struct Request {
  std::vector<AgendaItem> items;
  /// What was asked for by name and is unavailable, each with its cause.
  std::vector<std::string> missing;
};

/// Checks the suites, variants, settings and files, but not yet the cases. Throws UsageError.
Request read_request(const RunOptions& options, const Catalogue& catalogue);

/// The values of some options: the user's, checked, or else the defaults. Throws UsageError.
Strings option_values(const Strings& given, const std::vector<Setting>& options);

}  // namespace fftarena
