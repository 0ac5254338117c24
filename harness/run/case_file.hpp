#pragma once

#include <string>
#include <vector>

namespace fftarena {

struct CaseLine {
  std::string text;
  /// The file and the line, for messages.
  std::string origin;
};

/// Reads one case a line. It skips blank lines and comments, which begin with #. Throws UsageError.
std::vector<CaseLine> read_case_file(const std::string& file);

}  // namespace fftarena
