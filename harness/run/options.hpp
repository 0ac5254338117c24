#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fftarena/interface.hpp>

namespace fftarena {

enum class ExitCode : std::uint8_t { success = 0, failure = 1, usage = 2, nothing_judged = 3 };

/// The variants that the user brings.
struct Additions {
  std::vector<std::string> plugins;
  /// NAME=FILE arguments, by the option that they were given with.
  std::map<std::string, std::vector<std::string>> libraries;
};

/// What `race` takes besides. Each number is empty unless the user gave it.
struct RaceOptions {
  std::string base;
  std::string next;
  std::optional<double> min_slowdown_percent;
  std::optional<double> seconds;
};

/// The command line of `run`, `verify` or `race`, as typed.
struct RunOptions {
  static constexpr std::uint64_t default_seed = 1;
  static constexpr double default_timeout = 300;
  static constexpr double quick_time_budget = 0.1;

  [[nodiscard]] bool runs_quick_preset() const {
    return cases.empty() && case_files.empty() && inputs.empty() &&
           (preset.empty() || preset == "quick");
  }

  bool timed = true;
  std::string suite;
  std::vector<std::string> cases;
  std::vector<std::string> case_files;
  /// Empty unless the user chose one.
  std::string preset;
  std::vector<std::string> variants;
  std::vector<std::string> precisions;
  std::vector<std::string> inputs;
  Additions additions;
  /// Those that the user gave.
  Strings suite_options;
  std::string out;
  /// I/N; empty unless the user gave it.
  std::string shard;
  std::string junit;
  std::vector<std::string> known_failures;
  bool resume = false;
  bool save_output = false;
  bool audit = false;
  bool no_flush = false;
  bool strict = false;
  bool quiet = false;
  std::int64_t executions = 0;
  std::optional<int> max_failures;
  std::uint64_t seed = default_seed;
  double timeout = default_timeout;
  double time_budget = 0.25;
  int threads = 1;
  std::vector<std::string> command;
  std::optional<RaceOptions> race;
};

}  // namespace fftarena
