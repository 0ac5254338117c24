#pragma once

// File formats that are left to Python's libraries. Each tool runs in a process of its own, so a
// library that crashes or hangs on a damaged file takes nothing else with it.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace fftarena {

/// A file's contents, mapped for as long as a copy of this lives.
struct MappedFile {
  std::shared_ptr<const void> mapping;
  std::string_view bytes;
};

/// Runs the module fftarena._tools.NAME, and returns its output, which is not empty. Throws
/// UsageError with the cause.
MappedFile run_python_tool(const std::string& name, const std::vector<std::string>& arguments);

}  // namespace fftarena
