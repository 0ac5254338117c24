#pragma once

#include <optional>
#include <variant>

#include "harness/cli/commands.hpp"

namespace fftarena {

/// A command, and the values of its options. Each command reads only its own members.
struct CommandLine {
  std::string name;
  RunOptions run;
  Pages race_pages;
  CompareOptions compare;
  ExportOptions exports;
  std::vector<std::string> report_folders;
  std::string shell;
  bool as_json = false;
  /// Set if a suite has added the command.
  std::optional<Command> of_suite;
};

/// Returns an exit code if it has printed all that was wanted: the help, the version, a shell's
/// completions, or an error.
std::variant<CommandLine, ExitCode> read_command_line(const std::vector<std::string>& words);

}  // namespace fftarena
