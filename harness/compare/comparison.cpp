#include "harness/compare/comparison.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include <fftarena/precision.hpp>

#include "harness/compare/slowdown.hpp"
#include "harness/core/statistics.hpp"
#include "harness/core/text_file.hpp"

namespace fftarena {
namespace {

constexpr double error_growth = 1.5;
/// For errors that vary by chance. Projection estimates one from 8 complex draws, so for two
/// outputs that are equally good the ratio passes 1.5 once in 18 times, and this once in 30,000. A
/// plan that is chosen by timing may use another algorithm, as for FFTW's primes.
constexpr double chance_error_growth = 3;

double half_epsilon(const std::string& precision) {
  const auto* traits = std::ranges::find(precision_table, precision, &PrecisionTraits::name);
  return traits != precision_table.end() ? traits->epsilon() / 2 : 0;
}

/// Why two parts' errors, or their times, cannot be compared; empty if they can.
struct Obstacles {
  std::string to_errors;
  std::string to_times;
};

Obstacles obstacles_between(const Json& base, const Json& next) {
  const auto differ = [&](const char* field) {
    // Results may predate a field, or lack their context.
    const Json& before = member(base, field);
    const Json& after = member(next, field);
    return !before.is_null() && !after.is_null() && to_text(before) != to_text(after);
  };
  Obstacles found;
  if (differ("seed")) {
    found.to_errors = fmt::format("The seeds differ ({} and {}), so errors are not compared.",
                                  to_text(base.at("seed")), to_text(next.at("seed")));
  }
  const std::string before = hardware_of(base);
  const std::string after = hardware_of(next);
  if (before.empty() || after.empty()) {
    found.to_times = "A run does not name its hardware, so accuracy alone is compared.";
  } else if (before != after) {
    found.to_times = fmt::format(
        "The hardware differs, so accuracy alone is compared. The baseline has {}; the new run {}.",
        before, after);
  } else if (differ("threads") || differ("flush_cache")) {
    found.to_times = "--threads or --no-flush differs, so accuracy alone is compared.";
  }
  if (differ("input_digests")) {
    found.to_errors = "The input files differ, so neither errors nor times are compared.";
    found.to_times = found.to_errors;
  }
  return found;
}

std::string side_name(const std::string& path, const StoredRun& run) {
  const std::string commit = plain_text(member(run.parts().front().context, "commit"));
  return commit.empty() || commit == "unknown" ? path : fmt::format("{} ({})", path, commit);
}

/// Why, by suite and name.
using Unavailable = std::map<std::pair<std::string, std::string>, std::string>;

Unavailable unavailable_variants(const StoredRun& run) {
  Unavailable reasons;
  for (const StoredRun::Part& part : run.parts()) {
    for (const Json& variant : member(part.context, "variants")) {
      if (member(variant, "available") == false) {
        const auto text = [&](const char* field) { return plain_text(member(variant, field)); };
        reasons.try_emplace({text("suite"), text("name")},
                            text("reason").substr(0, max_text_length));
      }
    }
  }
  return reasons;
}

/// Both runs are held in memory, so this drops the larger fields that a comparison does not read.
/// It also drops the times of 0 from a coarse clock, which have no logarithm.
Record for_comparing(Record record) {
  RecordTimes& times = record.times;
  std::erase(times.samples, 0.0);
  std::erase(times.host_pace, 0.0);
  times.queue_seconds = std::clamp(times.queue_seconds.value_or(0), 0.0, 1e15);
  times.min_seconds = std::min(times.min_seconds, record.execute());
  record.source = nullptr;
  record.problem.reset();
  record.hard_inputs.clear();
  return record;
}

class Comparer {
 public:
  Comparer(const std::string& base, const std::string& next, const Rules& rules, bool is_race)
      : base_({base}), next_({next}), rules_(rules) {
    result_.is_race = is_race;
    result_.is_strict = rules.strict;
    result_.base_name = side_name(base, base_);
    result_.next_name = side_name(next, next_);
    result_.next_is_whole = is_race ? next_.has_finished() : next_.is_whole();
  }

  Comparison compare(const VariantFilter& takes_part, KnownFailures& known) {
    read(takes_part);
    for (std::size_t i = 0; i < result_.differences.size(); ++i) {
      compare_record(result_.differences[i], contexts_[i]);
    }
    compare_times();
    excuse(known);
    std::ranges::stable_sort(result_.differences, {}, &Difference::change);
    return std::move(result_);
  }

 private:
  /// The baseline's and the new run's, for one record.
  using Contexts = std::array<const Json*, 2>;

  void read(const VariantFilter& takes_part) {
    std::map<RecordKey, std::size_t> places;
    for (const int side : {0, 1}) {
      const auto take = [&](Record record, const StoredRun::Part& part) {
        const auto name =
            result_.is_race ? without_build(record.key.variant, side == 0 ? base_build : new_build)
                            : record.key.variant;
        if (!name || !takes_part(*name)) {
          return;
        }
        record.key.variant = *name;
        const auto [place, is_new] = places.try_emplace(record.key, places.size());
        if (is_new) {
          result_.differences.emplace_back().key = record.key;
          contexts_.emplace_back();
        }
        Difference& difference = result_.differences[place->second];
        (side == 0 ? difference.base : difference.next) = for_comparing(std::move(record));
        contexts_[place->second].at(side) = &part.context;
      };
      for (const std::string& text : (side == 0 ? base_ : next_).read(take)) {
        if (!result_.is_race) {
          remark(fmt::format("In the {}, {}.", side == 0 ? "baseline" : "new run", text));
        }
      }
    }
  }

  void remark(const std::string& text) {
    if (remarked_.insert(text).second) {
      result_.remarks.push_back(text);
    }
  }

  [[nodiscard]] std::string cause_of_absence(const RecordKey& key) const {
    const std::string build = result_.is_race ? std::string("@") + new_build : "";
    const auto found = unavailable_.find({key.suite, name_without_settings(key.variant) + build});
    return found == unavailable_.end() ? "the new run has no such record"
                                       : "it is unavailable in the new run: " + found->second;
  }

  void compare_record(Difference& difference, const Contexts& contexts) {
    const auto& [key, base, next, change, detail, ratio, interval] = difference;
    if (!next) {
      if (base && base->status != Status::unsupported) {
        difference.note(Change::vanished, cause_of_absence(key));
      }
    } else if (base && base->is_ok() && next->is_ok()) {
      compare_right_ones(difference, *base, *next, contexts);
    } else if (base && base->is_failure() && next->is_failure() && result_.is_race) {
      difference.note(Change::broken, "in both builds, " + next->outcome_text());
    } else if (base && base->is_failure() && !next->is_ok()) {
      difference.note(next->is_failure() ? Change::still_failing : Change::declined,
                      next->outcome_text());
    } else if (next->is_failure() || (base && base->is_ok())) {
      difference.note(Change::broken,
                      fmt::format("was {}, now {}", base ? to_string(base->status) : "absent",
                                  next->outcome_text()));
    } else if (next->is_ok() && base && base->reason.starts_with(restart_opening)) {
      difference.note(Change::inconclusive, "the base could not be timed: " + base->outcome_text());
    } else if (next->is_ok()) {
      difference.note(base && base->is_failure() ? Change::fixed : Change::added,
                      base ? "was " + base->outcome_text() : "");
    } else if (base && result_.is_race) {
      difference.note(Change::declined, "in both builds, " + next->outcome_text());
    }
  }

  void compare_right_ones(Difference& difference, const Record& base, const Record& next,
                          const Contexts& contexts) {
    ++result_.compared;
    auto found = obstacles_.find(contexts);
    if (found == obstacles_.end()) {
      found = obstacles_.emplace(contexts, obstacles_between(*contexts[0], *contexts[1])).first;
    }
    const auto& [to_errors, to_times] = found->second;
    if (to_errors.empty()) {
      compare_errors(difference, base, next);
    } else {
      remark(to_errors);
      ++result_.unmeasured;
    }
    if (rules_.accuracy_only) {
      return;
    }
    const auto before = base.execute();
    const auto after = next.execute();
    const auto leave_out = [&](const std::string& why) {
      remark(why);
      result_.untimed += before || after ? 1 : 0;
    };
    if (result_.is_race) {
      read_race(difference);
    } else if (!to_times.empty()) {
      leave_out(to_times);
    } else if (!before || !after) {
      leave_out("Records from `verify` have no times to compare.");
    } else if (base.threads != next.threads) {
      leave_out(
          "A preset gave some cases other threads in one run, so their times are not compared.");
    } else {
      pairs_.push_back({&base, &next, *before, *after / *before});
      difference.time_ratio = pairs_.back().ratio;
      timed_.push_back(&difference);
    }
  }

  /// The times that are shown are those of the pairs.
  static void read_race(Difference& difference) {
    auto& [key, base, next, change, detail, ratio, interval] = difference;
    const auto result = next && next->execute() ? next->times.race : std::nullopt;
    if (!base || !next || !result) {
      difference.note(Change::inconclusive, "the two builds could not be timed in pairs");
      return;
    }
    const RaceResult& race = *result;
    base->times.seconds["execute"] = race.base_seconds;
    next->times.seconds["execute"] = race.new_seconds;
    ratio = race.ratio;
    if (race.low && race.high) {
      interval = {*race.low, *race.high};
    }
    if (race.verdict == "slower" || race.verdict == "faster") {
      difference.note(race.verdict == "slower" ? Change::slower : Change::faster,
                      fmt::format("it takes {:.3f} times as long{}", race.ratio,
                                  race.reason.empty() ? "" : ' ' + race.reason));
    } else if (race.verdict != "unchanged") {
      difference.note(Change::inconclusive, race.reason);
    }
  }

  static void compare_errors(Difference& difference, const Record& base, const Record& next) {
    const Accuracy before = base.error.value_or(Accuracy());
    const Accuracy after = next.error.value_or(Accuracy());
    if (!before.l2 || !after.l2 || *after.l2 <= error_growth * *before.l2 ||
        *after.l2 <= half_epsilon(base.key.precision)) {
      return;
    }
    const bool estimated = before.method == "projection" || after.method == "projection";
    const bool doubtful = (estimated || base.is_tuned() || next.is_tuned()) &&
                          *after.l2 <= chance_error_growth * *before.l2;
    difference.note(doubtful ? Change::inconclusive : Change::less_accurate,
                    fmt::format("the {}error grew from {:.2e} to {:.2e}",
                                estimated ? "estimated " : "", *before.l2, *after.l2));
  }

  void compare_times() {
    using Kind = SpeedChange::Kind;
    const auto speeds = judge_speeds(pairs_, 1 + rules_.min_slowdown_percent / 100);
    std::vector<double> bars;
    for (std::size_t i = 0; i < speeds.size(); ++i) {
      const auto& [kind, bar, detail] = speeds[i];
      if (kind == Kind::inconclusive) {
        timed_[i]->note(Change::inconclusive, detail);
      } else if (kind != Kind::none) {
        timed_[i]->note(kind == Kind::slower ? Change::slower : Change::faster, detail);
      }
      bars.push_back(bar);
    }
    if (!bars.empty()) {
      constexpr double hopeless = 100;
      const double bar = median(bars);
      remark(bar < hopeless ? fmt::format("For a typical record, a slowdown counts from {:.0f}%.",
                                          100 * (bar - 1))
                            : "Most times are too noisy to show any but a gross slowdown.");
    }
    if (std::ranges::count(speeds, Kind::inconclusive, &SpeedChange::kind) > 0) {
      remark(
          "`fftarena race` times two builds of a plug-in in turns, and tells far more on a busy "
          "machine.");
    }
  }

  void excuse(KnownFailures& known) {
    for (Difference& difference : result_.differences) {
      if (!is_regression(difference.change) && difference.change != Change::still_failing) {
        continue;
      }
      const std::string* reason = known.excuse(difference.key);
      if (reason == nullptr && result_.is_race) {
        RecordKey as_stored = difference.key;
        as_stored.variant.insert(name_without_settings(as_stored.variant).size(),
                                 std::string("@") + new_build);
        reason = known.excuse(as_stored);
      }
      if (reason != nullptr) {
        difference.change = Change::known;
        difference.detail = fmt::format("{} ({})", *reason, difference.detail);
      }
    }
    for (const std::string& origin : known.unused()) {
      remark(fmt::format("The known failure in {} did not occur.", origin));
    }
  }

  StoredRun base_;
  StoredRun next_;
  Unavailable unavailable_ = unavailable_variants(next_);
  Rules rules_;
  Comparison result_;
  std::set<std::string> remarked_;
  /// Beside the result's differences.
  std::vector<Contexts> contexts_;
  std::map<Contexts, Obstacles> obstacles_;
  /// Beside each other.
  std::vector<TimedPair> pairs_;
  std::vector<Difference*> timed_;
};

}  // namespace

const char* to_string(Change change) {
  constexpr std::array names{"broken", "vanished",     "less accurate", "slower",
                             "known",  "inconclusive", "still failing", "declined",
                             "fixed",  "faster",       "added",         "unchanged"};
  return names.at(static_cast<std::size_t>(change));
}

void Difference::note(Change found, const std::string& text) {
  change = std::min(change, found);
  detail += (detail.empty() ? "" : "; ") + text;
}

int Comparison::count(Change change) const {
  return static_cast<int>(std::ranges::count(differences, change, &Difference::change));
}

int Comparison::regressions() const {
  return static_cast<int>(std::ranges::count_if(differences, is_regression, &Difference::change));
}

std::string Comparison::doubt() const {
  const auto records = [](int number) {
    return fmt::format("{} record{}", number, number == 1 ? "" : "s");
  };
  if (const int unsure = count(Change::inconclusive); unsure > 0) {
    return fmt::format("Could not tell whether {} of {} got worse", unsure,
                       records(std::max(compared, unsure)));
  }
  if (unmeasured > 0) {
    return fmt::format("Could not tell whether {} got less accurate", records(unmeasured));
  }
  return untimed > 0 ? fmt::format("Accuracy held, but could not tell whether {} got slower",
                                   records(untimed))
                     : "";
}

std::string Comparison::shortfall() const {
  if (compared == 0) {
    return is_race ? "Nothing was compared: no record is right in both builds"
                   : "Nothing was compared: no record is right in both runs";
  }
  if (!next_is_whole) {
    return "The new run is incomplete";
  }
  return is_strict ? doubt() : "";
}

Comparison compare_runs(const std::string& base, const std::string& next, const Rules& rules,
                        const VariantFilter& takes_part, KnownFailures& known) {
  return Comparer(base, next, rules, false).compare(takes_part, known);
}

Comparison compare_builds(const std::string& folder, bool accuracy_only, KnownFailures& known) {
  const Rules rules{.accuracy_only = accuracy_only, .strict = true};
  return Comparer(folder, folder, rules, true).compare([](auto&) { return true; }, known);
}

}  // namespace fftarena
