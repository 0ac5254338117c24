#pragma once

// The result of one variant on one problem. docs/formats.md describes each field, and
// record_file.hpp turns a record into JSON and back.

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fftarena/suite.hpp>

#include "harness/core/json.hpp"

namespace fftarena {

/// A small map that keeps its names in the order in which they were added.
template <class Value>
struct OrderedMap : std::vector<std::pair<std::string, Value>> {
  using Item = std::pair<std::string, Value>;
  using std::vector<Item>::vector;

  Value& operator[](const std::string& name) {
    const auto found = std::ranges::find(*this, name, &Item::first);
    return (found != this->end() ? *found : this->emplace_back(name, Value())).second;
  }

  [[nodiscard]] std::optional<Value> get(const std::string& name) const {
    const auto found = std::ranges::find(*this, name, &Item::first);
    return found != this->end() ? std::optional(found->second) : std::nullopt;
  }
};

/// A record that is `unjudged` is never stored: its trial is under way, or the harness failed.
enum class Status : std::uint8_t { ok, wrong, failed, crashed, timeout, unsupported, unjudged };
inline constexpr std::array status_names{"ok",      "wrong",   "failed",
                                         "crashed", "timeout", "unsupported"};

inline std::string to_string(Status status) {
  return status == Status::unjudged ? "" : status_names.at(static_cast<std::size_t>(status));
}

struct Outcome {
  Status status = Status::unjudged;
  std::string reason = {};
};

struct RecordKey {
  std::string suite;
  std::string case_key;
  std::string precision;
  std::string variant;

  auto operator<=>(const RecordKey&) const = default;
  [[nodiscard]] std::string text() const {
    return suite + ' ' + case_key + ' ' + precision + ' ' + variant;
  }
};

/// `fftw` for `fftw[threads=1]`.
inline std::string name_without_settings(const std::string& variant) {
  return variant.substr(0, variant.find('['));
}

/// The two sides of a race are builds of a plug-in, with the variants NAME@base and NAME@new.
inline constexpr const char* base_build = "base";
inline constexpr const char* new_build = "new";

/// How the reason begins for a build that passed its trial, and failed among the pairs.
inline constexpr const char* restart_opening = "in a restart of the race, ";

/// How the reason ends for a plan that leaves its device busy.
inline constexpr const char* busy_device_fault =
    "the device was still busy after the plan's stream had finished: it left work on another "
    "stream, and did not join it";

/// `mine[a=1]` for `mine@new[a=1]` and the build `new`. Empty for a variant of any other build.
inline std::optional<std::string> without_build(const std::string& variant,
                                                const std::string& build) {
  const std::string name = name_without_settings(variant);
  if (!name.ends_with('@' + build)) {
    return std::nullopt;
  }
  return name.substr(0, name.size() - build.size() - 1) + variant.substr(name.size());
}

/// A problem that a variant has planned before another one, in the same process.
struct EarlierProblem {
  /// Or the user's spelling, if that says more about the input files.
  std::string case_key;
  std::string precision;
};

/// Peak bytes: with the problem's own arrays, and without them.
struct MemoryUse {
  Size host = 0;
  Size device = 0;
  Size host_work = 0;
  Size device_work = 0;
};

struct SizeCheck {
  /// "takes" or "declines".
  std::string claim;
  Outcome library = {};
};

/// A side effect, or what a variant did with a probe.
struct RecordedObservation {
  std::string outcome;
  std::optional<std::string> reason = {};
  /// Whether `--strict` fails the record for it.
  bool is_flaw = false;
  Numbers figures = {};
};

/// What `race` found for a new build. The ratios are its time over the base's.
struct RaceResult {
  std::string against;
  std::string verdict;
  double ratio = 1;
  std::optional<double> low = {};
  std::optional<double> high = {};
  double threshold = 1;
  Size restarts = 0;
  Size pairs = 0;
  double base_seconds = 0;
  double new_seconds = 0;
  /// Why it is inconclusive, or under what condition it is slower.
  std::string reason = {};
};

/// The fields that only a right and timed record has.
struct RecordTimes {
  OrderedMap<double> seconds;
  std::optional<double> uncertainty;
  /// Why `execute` must not be ranked or compared, and why `end_to_end` alone must not.
  std::optional<std::string> unreliable;
  std::optional<std::string> unreliable_end_to_end;
  /// If a disturbance made it unreliable: a lower bound on the undisturbed time, or 0 if unknown.
  std::optional<double> min_seconds;
  std::optional<double> queue_seconds;
  std::vector<double> host_pace;
  std::vector<double> host_wait;
  OrderedMap<double> cold;
  bool plan_cached = false;
  std::vector<double> samples;
  std::optional<RaceResult> race;
};

// NOLINTNEXTLINE(bugprone-exception-escape): destroying a Json allocates
struct Record {
  RecordKey key;
  std::string role;
  Status status = Status::unjudged;
  std::string reason;
  /// A preset's count for this case, or else 0.
  int threads = 0;
  std::optional<Accuracy> error;
  std::optional<double> floor_seconds;
  std::optional<MemoryUse> memory;
  Numbers metrics;
  Strings artifacts;
  /// These five are set if an output was judged. `data` is "host" or "device".
  std::string data;
  std::optional<bool> destroys_input;
  std::optional<OrderedMap<double>> ceilings;
  std::optional<Size> executions;
  std::optional<bool> reads_watched;
  /// Whether an adapter copied the data around a simpler transform. Its time then has no rank.
  bool adapted = false;
  Size wrong_executions = 0;
  std::map<std::string, std::optional<double>> hard_inputs;
  std::string output;
  Strings failing_input;
  std::optional<SizeCheck> size_check;
  OrderedMap<RecordedObservation> observations;
  RecordTimes times;
  std::optional<Numbers> problem;
  /// The parent adds these five after a failure.
  std::string culprit;
  std::string victim;
  std::vector<EarlierProblem> after;
  std::vector<Outcome> attempts;
  std::vector<std::string> repeat;
  /// For the writer alone: the JSON that the record was read from, or null.
  Json source;

  [[nodiscard]] bool is_ok() const { return status == Status::ok; }
  [[nodiscard]] bool is_failure() const { return !is_ok() && status != Status::unsupported; }
  /// Whether it is wrong by the host's clock alone. Such a finding stands only if a fresh worker
  /// repeats it, since a noisy host can make an idle device seem busy.
  [[nodiscard]] bool needs_confirming() const {
    return status == Status::wrong && reason.ends_with(busy_device_fault);
  }
  [[nodiscard]] Outcome outcome() const { return {status, reason}; }
  [[nodiscard]] std::string outcome_text() const {
    return to_string(status) + (reason.empty() ? "" : ": " + reason);
  }

  /// Only a right record keeps its times, and any other has a reason.
  void set_outcome(const Outcome& outcome) {
    status = outcome.status;
    reason = is_ok() || !outcome.reason.empty() ? outcome.reason : "no reason was given";
    if (!is_ok()) {
      times = {};
    }
  }

  [[nodiscard]] std::optional<double> l2() const { return error ? error->l2 : std::nullopt; }
  /// Whether its plan was chosen by timing, and so may be another in each run.
  [[nodiscard]] bool is_tuned() const {
    return metrics.contains("tuned") && metrics.at("tuned") == 1;
  }
  /// Empty unless it is right and timed.
  [[nodiscard]] std::optional<double> execute() const {
    return is_ok() ? times.seconds.get("execute") : std::nullopt;
  }
  /// For a record that is right and timed.
  [[nodiscard]] Timing timing(const std::string& span = "execute") const {
    return {.seconds = times.seconds.get(span).value_or(0),
            .uncertainty = times.uncertainty.value_or(0),
            .is_reliable = !times.unreliable && (span == "execute" || !times.unreliable_end_to_end),
            .min_seconds = times.min_seconds.value_or(0)};
  }
};

}  // namespace fftarena
