#pragma once

#include <string>
#include <vector>

#include "harness/core/text_file.hpp"

namespace fftarena {

/// Reads one case a line. It skips blank lines and comments, which begin with #. Throws UsageError.
std::vector<TextLine> read_case_file(const std::string& file);

}  // namespace fftarena
