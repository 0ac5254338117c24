#include <fftarena/python_tool.hpp>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <system_error>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "harness/core/installation.hpp"
#include "harness/core/process.hpp"
#include "harness/core/system.hpp"

namespace fftarena {
namespace {

/// It has no name, so nothing is left behind however this process ends.
Descriptor temporary_file() {
  std::string name = std::filesystem::temp_directory_path() / "fftarena-XXXXXX";
  const Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (file.get() < 0) {
    throw_errno("cannot create " + name);
  }
  unlink(name.c_str());
  return Descriptor(fcntl(file.get(), F_DUPFD_CLOEXEC, passed_descriptor + 1));
}

}  // namespace

MappedFile run_python_tool(const std::string& name, const std::vector<std::string>& arguments) {
  std::vector<std::string> command{python_interpreter(), "-B", python_package() / "_start.py",
                                   name};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Descriptor file = temporary_file();
  int status = 0;
  try {
    status = Process(command, {}, file.get()).wait(HUGE_VAL);
  } catch (const std::system_error& error) {
    throw UsageError(
        fmt::format("this needs Python, and {}. Set FFTARENA_PYTHON to another", error.what()));
  }
  if (WIFSIGNALED(status)) {
    throw UsageError(WTERMSIG(status) == SIGALRM
                         ? "its library hung on it, so it is probably damaged"
                         : fmt::format("its library crashed on it ({})", describe_ending(status)));
  }
  MappedFile output = map_file(file);
  if (output.bytes.empty()) {
    throw UsageError(
        fmt::format("{} did not run {}: {}", command[0], command[2], describe_ending(status)));
  }
  if (status != 0) {
    throw UsageError(std::string(output.bytes));
  }
  return output;
}

}  // namespace fftarena
