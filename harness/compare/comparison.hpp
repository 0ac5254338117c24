#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/results/known_failures.hpp"
#include "harness/results/stored_run.hpp"

namespace fftarena {

/// What a user may choose about a comparison.
struct Rules {
  double min_slowdown_percent = 5;
  bool accuracy_only = false;
  /// Whether an inconclusive comparison fails the gate.
  bool strict = false;
};

/// The gravest first. Those up to `slower` are regressions.
enum class Change : std::uint8_t {
  broken,
  vanished,
  less_accurate,
  slower,
  known,
  inconclusive,
  still_failing,
  declined,
  fixed,
  faster,
  added,
  unchanged,
};

constexpr bool is_regression(Change change) {
  return change <= Change::slower;
}

const char* to_string(Change change);

/// What became of one record. It has at least one of the two sides.
struct Difference {
  RecordKey key;
  std::optional<Record> base;
  std::optional<Record> next;
  Change change = Change::unchanged;
  std::string detail;
  /// The new time over the baseline's, if they were compared.
  std::optional<double> time_ratio;
  /// In a race.
  std::optional<std::pair<double, double>> ratio_interval;

  /// Keeps the graver change, and all details.
  void note(Change found, const std::string& text);
};

struct Comparison {
  /// Each side's folder, and its commit where that is known.
  std::string base_name;
  std::string next_name;
  /// The gravest first, and else in the baseline's order.
  std::vector<Difference> differences;
  /// What was left out, and what is amiss with the runs.
  std::vector<std::string> remarks;
  /// How many records are right on both sides.
  int compared = 0;
  bool next_is_whole = true;
  /// How many of those have errors, or a time, that could not be set against the other side's.
  int unmeasured = 0;
  int untimed = 0;
  bool is_race = false;
  bool is_strict = false;

  [[nodiscard]] int count(Change change) const;
  [[nodiscard]] int regressions() const;
  /// What it could not tell, as a sentence; empty if there is nothing.
  [[nodiscard]] std::string doubt() const;
  /// Why it cannot pass even without a regression; empty if it can.
  [[nodiscard]] std::string shortfall() const;
};

/// Whether a variant, given with its settings, takes part.
using VariantFilter = std::function<bool(const std::string& variant)>;

/// `base` and `next` are paths, as StoredRun takes them. Throws UsageError.
Comparison compare_runs(const std::string& base, const std::string& next, const Rules& rules,
                        const VariantFilter& takes_part, KnownFailures& known);

/// The two builds in the folder of a race, or of one shard of it. A failure of the new build counts
/// even if the base has it too. The names are left to the caller.
Comparison compare_builds(const std::string& folder, bool accuracy_only, KnownFailures& known);

}  // namespace fftarena
