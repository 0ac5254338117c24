#include "harness/cli/summary.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fftarena {
namespace {

constexpr std::size_t max_rows = 1000;
constexpr int max_failures_listed = 50;

/// A right answer may be less accurate than its problem asked for, since limits leave a margin.
bool has_missed_request(const Record& record) {
  const std::string requested = "requested_error";
  return record.is_ok() && record.problem && record.problem->contains(requested) &&
         record.l2() > record.problem->at(requested);
}

std::string scientific(std::optional<double> value) {
  return value ? fmt::format("{:.1e}", *value) : "-";
}

/// Sorts the records of one problem: reliable times from the fastest, unreliable ones, adapted
/// ones, and the rest. Returns for each its standing in a word: "fastest", "tie", "undecided",
/// "unreliable", "adapted", how many times as long as the fastest it takes, or "-" if it has no
/// time or no rival.
std::vector<std::string> sort_into_standings(std::vector<Record>& records) {
  std::ranges::stable_sort(records, {}, [](const Record& record) {
    return std::tuple(!record.execute(), record.adapted, !record.timing().is_reliable,
                      record.execute());
  });
  std::vector<Timing> timings;
  std::vector<std::string> standings;
  for (const Record& record : records) {
    if (record.execute() && !record.adapted) {
      timings.push_back(record.timing());
    }
    standings.emplace_back(record.adapted ? "adapted" : "-");
  }
  const auto leads = [&](const Timing& one) {
    return one.is_reliable && are_tied(one, timings.front());
  };
  const auto could_beat_best = [&](const Timing& one) {
    return could_be_faster(one, timings.front());
  };
  const char* lead = std::ranges::count_if(timings, leads) > 1 ? "tie" : "fastest";
  if (std::ranges::any_of(timings, could_beat_best)) {
    lead = "undecided";
  }
  for (std::size_t i = 0; i < timings.size(); ++i) {
    const double ratio = timings[i].seconds / timings.front().seconds;
    if (!timings[i].is_reliable) {
      standings[i] = "unreliable";
    } else if (timings.size() > 1) {
      standings[i] = leads(timings[i]) ? lead : fmt::format("{:.{}f}x", ratio, ratio < 10 ? 2 : 0);
    }
  }
  return standings;
}

}  // namespace

Summary::Summary(const RunOptions& options, const Catalogue& catalogue, std::size_t records,
                 KnownFailures* known)
    : known_(known),
      timed_(options.timed),
      is_quiet_(options.quiet),
      is_long_(records > max_rows),
      threads_(options.threads) {
  for (const KnownSuite& suite : catalogue.suites) {
    phases_[suite.name] =
        suite.suite ? suite.suite->info().table_phases : std::vector<std::string>();
  }
}

Table& Summary::table_of(const std::string& suite) {
  if (tables_.empty() || tables_.back().first != suite) {
    std::vector<std::string> header{"case", "precision", "variant", "status", "l2 error"};
    if (timed_) {
      header.insert(header.end(), {"execute", "rank"});
      std::ranges::copy(phases_.at(suite), std::back_inserter(header));
      header.insert(header.end(), {"end to end", "plan", "of floor"});
    } else {
      header.insert(header.end(), {"limit", "method"});
    }
    Table table(header, timed_ ? "<<<<" + std::string(header.size() - 4, '>') : "<<<<>><");
    table.set_heading_columns(2);
    table.set_optional_columns({"of floor", "plan", "end to end"});
    tables_.emplace_back(suite, std::move(table));
  }
  return tables_.back().second;
}

void Summary::add(std::vector<Record> records) {
  const auto standings = sort_into_standings(records);
  const bool lists_all = !is_long_ && !is_quiet_;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    const auto status = static_cast<std::size_t>(record.status);
    ++total_.at(status);
    ++tallies_[{record.key.variant, record.key.precision}].at(status);
    const std::string* excuse =
        record.is_failure() && known_ != nullptr ? known_->excuse(record.key) : nullptr;
    const bool counts = record.is_failure() && excuse == nullptr;
    failures_ += counts ? 1 : 0;
    excused_ += excuse != nullptr ? 1 : 0;
    unreliable_ += record.times.unreliable ? 1 : 0;
    const int threads = record.threads > 0 ? record.threads : threads_;
    wants_fewer_threads_ |= record.timing().min_seconds > 0 && threads > 1;
    adapted_ += record.adapted ? 1 : 0;
    missed_ += has_missed_request(record) ? 1 : 0;
    add_observations(record);
    if (lists_all || (counts && failures_ <= max_failures_listed)) {
      add_row(record, standings[i], !lists_all || i == 0);
      if (excuse != nullptr) {
        table_of(record.key.suite).add({"", "", "", "a known failure: " + *excuse});
      }
    }
  }
}

std::vector<std::string> Summary::timed_cells(const Record& record,
                                              const std::string& standing) const {
  const auto seconds = [&](const std::string& name) {
    const auto value = record.times.seconds.get(name);
    return value ? format_seconds(*value) : "-";
  };
  std::vector<std::string> cells{seconds("execute"), standing};
  std::ranges::transform(phases_.at(record.key.suite), std::back_inserter(cells), seconds);
  const auto& floor = record.floor_seconds;
  cells.insert(
      cells.end(),
      {seconds("end_to_end"), (record.times.plan_cached ? "cached, " : "") + seconds("plan"),
       floor ? fmt::format("{:.0f}%", 100 * *floor / record.timing().seconds) : "-"});
  return cells;
}

void Summary::add_row(const Record& record, const std::string& standing, bool first) {
  const RecordKey& key = record.key;
  std::istringstream lines(record.outcome_text());
  std::string line;
  std::getline(lines, line);
  std::vector<std::string> row{first ? key.case_key : "", first ? key.precision : "", key.variant,
                               line};
  if (record.is_ok()) {
    const Accuracy error = record.error.value_or(Accuracy());
    row.push_back((has_missed_request(record) ? "*" : "") + scientific(error.l2));
    const auto rest = timed_ ? timed_cells(record, standing)
                             : std::vector{scientific(error.l2_limit), error.method};
    row.insert(row.end(), rest.begin(), rest.end());
  }
  Table& table = table_of(key.suite);
  table.add(std::move(row));
  // Such as a Python traceback.
  while (std::getline(lines, line)) {
    table.add({"", "", "", line});
  }
  if (record.times.unreliable) {
    table.add({"", "", "", "not ranked: " + *record.times.unreliable});
  } else if (record.times.unreliable_end_to_end) {
    table.add({"", "", "", "end to end is unreliable: " + *record.times.unreliable_end_to_end});
  }
  if (!record.attempts.empty() && !record.is_failure()) {
    const std::string occasion =
        record.culprit.empty() ? "in its first attempt" : "beside " + record.culprit;
    table.add({"", "", "",
               fmt::format("passed alone, but {}: {}", occasion, record.attempts.front().reason)});
  }
}

std::string Summary::tables_text() const {
  std::string text;
  for (const auto& [suite, table] : tables_) {
    text += (text.empty() ? "" : "\n") + table.text();
  }
  if (const int unlisted = failures_ - max_failures_listed;
      unlisted > 0 && (is_long_ || is_quiet_)) {
    text += fmt::format("and {} more failures\n", unlisted);
  }
  if (missed_ > 0 && !is_long_ && !is_quiet_) {
    text +=
        wrapped("* It missed the requested tolerance, but is within the limit.", output_width(), 2);
  }
  return text;
}

void Summary::add_observations(const Record& record) {
  const auto add = [&](const std::string& name, const std::string& reason) {
    Observed& observed = observations_[{record.key.variant, name}];
    if (observed.records++ == 0) {
      observed.example =
          fmt::format("{} ({} {})", reason, record.key.case_key, record.key.precision);
    }
  };
  for (const auto& [name, observation] : record.observations) {
    if (observation.reason) {
      add(name, *observation.reason);
    }
  }
  if (is_long_ && record.times.unreliable) {
    add("unreliable", *record.times.unreliable);
  }
}

std::string Summary::observations_text() const {
  if (observations_.empty()) {
    return "";
  }
  Table table({"variant", "observation", "records", "for example"}, "<<><");
  for (const auto& [key, observed] : observations_) {
    table.add({key.first, key.second, std::to_string(observed.records), observed.example});
  }
  return '\n' + table.text();
}

std::string Summary::long_text() const {
  std::vector<std::string> header{"variant", "precision"};
  header.insert(header.end(), status_names.begin(), status_names.end());
  Table counts(header, "<<>>>>>>");
  for (const auto& [key, tally] : tallies_) {
    std::vector<std::string> row{key.first, key.second};
    for (const int count : tally) {
      row.push_back(count > 0 ? std::to_string(count) : "-");
    }
    counts.add(std::move(row));
  }
  return (failures_ == 0 ? "" : tables_text() + '\n') + counts.text();
}

std::string Summary::text() const {
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < total_.size(); ++i) {
    if (total_[i] > 0) {
      counts.push_back(fmt::format("{} {}", total_[i], status_names[i]));
    }
  }
  if (excused_ > 0) {
    counts.back() += fmt::format("; {} known to fail", excused_);
  }
  std::vector<std::string> caveats;
  if (unreliable_ > 0) {
    caveats.push_back(fmt::format("{} with an unreliable time", unreliable_));
  }
  if (adapted_ > 0) {
    caveats.push_back(fmt::format("{} through the adapter", adapted_));
  }
  if (missed_ > 0) {
    caveats.push_back(fmt::format("{} missed the requested tolerance", missed_));
  }
  if (troubles_ > 0) {
    counts.push_back(fmt::format("{} could not be judged", troubles_));
  }
  caveats.insert(caveats.begin(), fmt::format("{}", fmt::join(counts, ", ")));
  std::string tally = wrapped(fmt::format("{}", fmt::join(caveats, "; ")), output_width());
  if (wants_fewer_threads_) {
    tally += wrapped("For reliable times, run on a quieter machine, or with fewer --threads.",
                     output_width());
  }
  if (is_quiet_) {
    return tables_text() + tally;
  }
  return fmt::format("{}{}\n{}", is_long_ ? long_text() : tables_text(), observations_text(),
                     tally);
}

ExitCode Summary::exit_code() const {
  if (failures_ > 0) {
    return ExitCode::failure;
  }
  return total_[static_cast<std::size_t>(Status::ok)] + excused_ > 0 ? ExitCode::success
                                                                     : ExitCode::nothing_judged;
}

}  // namespace fftarena
