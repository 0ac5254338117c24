#include "harness/cli/summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fftarena {
namespace {

constexpr std::size_t most_rows = 1000;
constexpr int most_failures_listed = 50;
/// A longer one gets a line to itself.
constexpr std::size_t longest_case_in_row = 64;
constexpr std::array statuses{"ok", "wrong", "failed", "crashed", "timeout", "unsupported"};

Table empty_table(bool timed) {
  if (timed) {
    return {{"case", "precision", "variant", "status", "l2 error", "execute", "end to end", "plan",
             "of floor"},
            "<<<<>>>>>"};
  }
  return {{"case", "precision", "variant", "status", "l2 error", "limit", "method"}, "<<<<>><"};
}

std::string scientific(const Json& value) {
  return value.is_number() ? fmt::format("{:.1e}", value.get<double>()) : "-";
}

double execute_seconds(const Json& record) {
  return record.contains("seconds") ? record["seconds"]["execute"].get<double>() : HUGE_VAL;
}

}  // namespace

Summary::Summary(bool timed, std::size_t records)
    : timed_(timed), is_long_(records > most_rows), table_(empty_table(timed)) {}

void Summary::add(std::vector<Json> records) {
  std::ranges::stable_sort(records, {}, execute_seconds);
  for (const Json& record : records) {
    const std::string status = record["status"];
    ++tallies_[{record["variant"], record["precision"]}][status];
    failures_ += is_failure(record) ? 1 : 0;
    if (!is_long_ || (is_failure(record) && failures_ <= most_failures_listed)) {
      add_row(record, is_long_ || &record == &records.front());
    }
  }
}

void Summary::add_row(const Json& record, bool first) {
  const std::string status = record["status"];
  std::string key = first ? record["case"].get<std::string>() : "";
  if (key.size() > longest_case_in_row) {
    table_.add({std::exchange(key, "")});
  }
  std::vector<std::string> row{key, first ? record["precision"].get<std::string>() : "",
                               record["variant"].get<std::string>()};
  if (status != "ok") {
    row.push_back(status + ": " + record["reason"].get<std::string>());
  } else if (timed_) {
    const Json& seconds = record["seconds"];
    const Json& floor = record["floor_seconds"];
    row.insert(
        row.end(),
        {status, scientific(record["error"]["l2"]), format_seconds(seconds["execute"]),
         format_seconds(seconds["end_to_end"]),
         (record.contains("plan_cached") ? "cached, " : "") + format_seconds(seconds["plan"]),
         floor.is_number()
             ? fmt::format("{:.0f}%", 100 * floor.get<double>() / execute_seconds(record))
             : "-"});
  } else {
    const Json& error = record["error"];
    row.insert(row.end(), {status, scientific(error["l2"]), scientific(error["l2_limit"]),
                           error["method"].get<std::string>()});
  }
  table_.add(std::move(row));
  if (record.contains("attempts") && !is_failure(record)) {
    table_.add({"", "", "",
                "passed alone, but beside other variants: " +
                    record["attempts"][0]["reason"].get<std::string>()});
  }
}

int Summary::count_of(const char* status) const {
  int count = 0;
  for (const auto& [key, tally] : tallies_) {
    count += tally.contains(status) ? tally.at(status) : 0;
  }
  return count;
}

std::string Summary::long_text() const {
  std::vector<std::string> header{"variant", "precision"};
  header.insert(header.end(), statuses.begin(), statuses.end());
  Table counts(header, "<<>>>>>>");
  for (const auto& [key, tally] : tallies_) {
    std::vector<std::string> row{key.first, key.second};
    for (const char* status : statuses) {
      row.push_back(tally.contains(status) ? std::to_string(tally.at(status)) : "-");
    }
    counts.add(std::move(row));
  }
  if (failures_ == 0) {
    return counts.text();
  }
  const int unlisted = failures_ - most_failures_listed;
  return fmt::format("{}{}\n{}", table_.text(),
                     unlisted > 0 ? fmt::format("and {} more failures\n", unlisted) : "",
                     counts.text());
}

std::string Summary::text() const {
  std::vector<std::string> counts;
  for (const char* status : statuses) {
    if (const int count = count_of(status); count > 0) {
      counts.push_back(fmt::format("{} {}", count, status));
    }
  }
  return fmt::format("{}\n{}\n", is_long_ ? long_text() : table_.text(), fmt::join(counts, ", "));
}

ExitCode Summary::exit_code() const {
  if (failures_ > 0) {
    return ExitCode::failure;
  }
  return count_of("ok") > 0 ? ExitCode::success : ExitCode::nothing_judged;
}

}  // namespace fftarena
