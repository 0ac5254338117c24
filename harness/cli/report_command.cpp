#include <cmath>
#include <system_error>

#include "harness/cli/commands.hpp"
#include "harness/core/installation.hpp"
#include "harness/core/process.hpp"

namespace fftarena {

ExitCode report_command(const std::vector<std::string>& folders, const std::string& out) {
  // Run as a folder, not with -m, which would let files in the user's folder shadow modules.
  std::vector<std::string> command{python_interpreter(), "-B",
                                   installation_root() / "share/fftarena/reports"};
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
