#include <unistd.h>

#include <cmath>
#include <system_error>

#include <fftarena/runtime/shared_library.hpp>

#include "harness/cli/commands.hpp"
#include "harness/core/installation.hpp"
#include "harness/run/process.hpp"

namespace fftarena {
namespace {

/// The user's choice; else the installation's own, or the one that the build found, if this machine
/// has it; else the PATH's.
std::string python() {
  if (std::string chosen = environment_variable("FFTARENA_PYTHON"); !chosen.empty()) {
    return chosen;
  }
  const std::string own = installation_root() / "share/fftarena/python/bin/python3";
  for (const std::string& found : {own, build_facts()["python"]}) {
    if (access(found.c_str(), X_OK) == 0) {
      return found;
    }
  }
  return "python3";
}

}  // namespace

ExitCode report_command(const std::vector<std::string>& folders, const std::string& out) {
  // Run as a folder, not with -m, which would let files in the user's folder shadow modules.
  std::vector<std::string> command{python(), "-B", installation_root() / "share/fftarena/reports"};
  if (!out.empty()) {
    command.push_back("--out=" + out);
  }
  command.emplace_back("--");
  command.insert(command.end(), folders.begin(), folders.end());
  try {
    return Process(command, {}).wait(HUGE_VAL) == 0 ? ExitCode::success : ExitCode::usage;
  } catch (const std::system_error& error) {
    complain(std::string(error.what()) +
             ". Set FFTARENA_PYTHON to a Python that has matplotlib and Jinja2");
    return ExitCode::usage;
  }
}

}  // namespace fftarena
