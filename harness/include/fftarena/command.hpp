#pragma once

// A subcommand that a suite adds to the program, such as `advise`. The suite chooses what to
// measure and what to print, and the harness does the measuring. If several suites have a command
// of one name, its first argument may name the suite.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fftarena/precision.hpp>
#include <fftarena/ranking.hpp>
#include <fftarena/settings.hpp>

namespace fftarena {

/// The status and the times of one record.
struct Measurement {
  std::string case_key;
  std::string variant;
  /// The record's status, or "unreliable" or "adapted" for a right result whose time has no rank.
  std::string status;
  std::string reason;
  /// The record's fields of these names. Both are empty unless the status is "ok".
  Numbers seconds;
  Numbers cold;
  /// With the keys "execute" and "end_to_end", if the status is "ok" or "unreliable".
  std::map<std::string, Timing> timings = {};
  /// The relative l2 error on the main input, if it was measured.
  std::optional<double> error = {};
};

/// The harness, as a command sees it.
class Referee : public Interface {
 public:
  /// The available variants among those that the user chose, with their settings.
  [[nodiscard]] virtual std::vector<std::string> variants() const = 0;

  /// Runs a small case in the variant's worker process, so that no later measurement includes the
  /// start-up of its library. The result is discarded.
  virtual void warm_up(const std::string& case_text, Precision precision,
                       const std::string& variant) = 0;

  /// Judges and times as `run` would, but with one plan, on which a planner should spend no more
  /// than `planning_seconds`. Throws UsageError for a case that cannot be used.
  virtual Measurement measure(const std::string& case_text, Precision precision,
                              const std::string& variant, double planning_seconds) = 0;

  /// Whether the variant is written in Python, so that its time is what a script would see.
  [[nodiscard]] virtual bool is_python(const std::string& /*variant*/) const { return false; }
};

struct CommandCall {
  std::string argument;
  /// Empty if the user chose none.
  std::vector<Precision> precisions;
  Settings options;
  bool as_json = false;
  /// Files by input name.
  Strings inputs = {};
};

struct Command {
  std::string name;
  std::string description;
  /// The name and the description of its one argument.
  std::string argument;
  std::string argument_help;
  std::vector<Setting> options;
  /// As for `--variant`, where the user gives none.
  std::string default_variants;
  /// Returns what to print. Throws UsageError.
  std::function<std::string(const CommandCall& call, Referee& referee)> run;
  /// Whether it has `--input`, whose files every measurement then gets.
  bool takes_inputs = false;
};

}  // namespace fftarena
