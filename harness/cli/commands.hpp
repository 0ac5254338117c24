#pragma once

#include <string>
#include <vector>

#include <fftarena/command.hpp>

#include "harness/compare/comparison.hpp"
#include "harness/core/console.hpp"
#include "harness/run/options.hpp"

namespace fftarena {

class FileUses;
struct KnownSuite;

/// `suite` is empty for all.
ExitCode list_command(const RunOptions& options, bool as_json);

/// How the suite's cases are written, with examples.
std::string notation_help(const KnownSuite& known);

/// `run` and `verify`.
ExitCode run_command(const RunOptions& options);

/// One of a suite's own commands. `options` has that suite, and the argument as its only case.
ExitCode suite_command(const Command& command, RunOptions options, bool as_json);

/// Says what was unavailable, and returns the exit code with that taken into account.
ExitCode conclude(ExitCode code, const std::vector<std::string>& missing);

/// Writes report.html and report.md into `out`, or into the only folder if `out` is empty.
ExitCode report_command(const std::vector<std::string>& folders, const std::string& out);

/// The documents of a comparison. Each is empty unless it is wanted.
struct Pages {
  std::string out;
  std::string markdown;
  std::string junit;
  std::string html;

  void add_to(FileUses& uses) const;
};

/// Prints it, writes its pages, and returns the exit code.
ExitCode publish(const Comparison& comparison, const Pages& pages, bool quiet);

/// `options.race` is set, and its `out` and `junit` go before those of `pages`.
ExitCode race_command(RunOptions options, Pages pages);

struct CompareOptions {
  std::string base;
  std::string next;
  std::vector<std::string> variants;
  std::vector<std::string> known_failures;
  Rules rules;
  Pages pages;
  bool quiet = false;
};

ExitCode compare_command(const CompareOptions& options);

struct ExportOptions {
  std::vector<std::string> folders;
  std::vector<std::string> known_failures;
  /// Each is empty unless it is wanted.
  std::string csv;
  std::string benchmark;
  std::string junit;
};

ExitCode export_command(const ExportOptions& options);

}  // namespace fftarena
