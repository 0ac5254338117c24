#include "harness/results/record.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

#include "harness/core/text_file.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {
namespace {

constexpr Size longest_line = 4 * mebibyte;
/// Between these, times have finite ratios, sums and counts of nanoseconds.
constexpr double shortest_time = 1e-15;
constexpr double longest_time = 1e15;

[[noreturn]] void refuse_field(const char* name) {
  throw UsageError(fmt::format("its '{}' is missing or of the wrong type", name));
}

std::string text_field(const Json& object, const char* name, bool required) {
  const Json& value = member(object, name);
  if (!value.is_string() && (required || !value.is_null())) {
    refuse_field(name);
  }
  return value.is_string() ? value.get<std::string>() : "";
}

std::string key_field(const Json& json, const char* name) {
  std::string text = text_field(json, name, true);
  check_length(text, fmt::format("its '{}'", name));
  return text;
}

void check_times(const std::vector<double>& times, const char* name) {
  for (const double time : times) {
    if (time < shortest_time || time > longest_time) {
      throw UsageError(fmt::format("its '{}' has {} seconds, which no clock measures", name, time));
    }
  }
}

double read_time(const Json& value, const char* name) {
  if (!value.is_number() || value.get<double>() <= 0) {
    throw UsageError(fmt::format("its '{}' lacks a positive time", name));
  }
  return value.get<double>();
}

std::vector<double> read_list(const Json& json, const char* name) {
  const Json& list = member(json, name);
  if (!list.is_null() && !list.is_array()) {
    refuse_field(name);
  }
  std::vector<double> values;
  for (const Json& value : list) {
    if (!value.is_number() || value.get<double>() < 0) {
      refuse_field(name);
    }
    values.push_back(value.get<double>());
  }
  return values;
}

std::vector<double> read_times(const Json& json, const char* name) {
  std::vector<double> times = read_list(json, name);
  // A coarse clock may have seen no time pass.
  std::erase(times, 0.0);
  return times;
}

RaceResult read_race(const Json& race) {
  const auto positive = [&](const char* name) {
    const double value = read_time(member(race, name), "race");
    check_times({value}, "race");
    return value;
  };
  RaceResult result{.verdict = text_field(race, "verdict", true),
                    .ratio = positive("ratio"),
                    .interval = {},
                    .base_seconds = positive("base_seconds"),
                    .new_seconds = positive("new_seconds"),
                    .reason = text_field(race, "reason", false)};
  if (!member(race, "low").is_null()) {
    result.interval = {positive("low"), positive("high")};
  }
  return result;
}

}  // namespace

std::string RecordKey::text() const {
  return fmt::format("{} {} {} {}", suite, case_key, precision, variant);
}

std::string Record::outcome() const {
  return reason.empty() ? status : status + ": " + reason;
}

Record read_record(const Json& json) {
  if (!json.is_object()) {
    throw UsageError("it is not a JSON object");
  }
  if (!member(json, "schema").is_number_integer()) {
    refuse_field("schema");
  }
  if (json.at("schema") != record_schema) {
    throw UsageError(fmt::format("it has schema {}, and this version reads schema {}",
                                 to_text(json.at("schema")), record_schema));
  }
  Record record;
  record.key = {key_field(json, "suite"), key_field(json, "case"), key_field(json, "precision"),
                key_field(json, "variant")};
  record.status = text_field(json, "status", true);
  if (std::ranges::count(record_statuses, record.status) == 0) {
    throw UsageError(fmt::format("its status is none of {}", fmt::join(record_statuses, ", ")));
  }
  record.reason = text_field(json, "reason", false);
  record.on_device = text_field(json, "data", false) == "device";

  const Json& error = member(json, "error");
  const Json& l2 = member(error, "l2");
  if ((!error.is_null() && !error.is_object()) || (!l2.is_null() && !l2.is_number())) {
    refuse_field("error");
  }
  record.l2 = l2.is_null() ? std::nullopt : std::optional(l2.get<double>());
  record.method = text_field(error, "method", false);
  record.is_tuned = member(member(json, "metrics"), "tuned") == 1;
  if (record.is_ok() && !member(json, "seconds").is_null()) {
    record.execute = read_time(member(json.at("seconds"), "execute"), "seconds");
    record.samples = read_times(json, "samples");
    record.host_pace = read_times(json, "host_pace");
    record.host_wait = read_list(json, "host_wait");
    record.unreliable = text_field(json, "unreliable", false);
    if (const Json& least = member(json, "least_seconds"); least.is_number()) {
      record.least_seconds = std::min(least.get<double>(), *record.execute);
    }
    if (const Json& queue = member(json, "queue_seconds"); queue.is_number()) {
      record.queue_seconds = std::clamp(queue.get<double>(), 0.0, longest_time);
    }
    if (const Json& race = member(json, "race"); !race.is_null()) {
      record.race = read_race(race);
    }
    if (const Json& threads = member(json, "threads"); threads.is_number_integer()) {
      record.threads = threads.get<int>();
    }
    check_times({*record.execute}, "seconds");
    check_times(record.samples, "samples");
    check_times(record.host_pace, "host_pace");
  }
  return record;
}

Timing timing_of(const Json& record, const std::string& span) {
  return {.seconds = record.at("seconds").at(span),
          .uncertainty = record.value("uncertainty", 0.0),
          .is_reliable = !record.contains("unreliable") &&
                         (span == "execute" || !record.contains("unreliable_end_to_end")),
          .min_seconds = record.value("least_seconds", 0.0)};
}

Ending for_each_record(const std::filesystem::path& file, const RecordVisit& visit) {
  std::error_code ignored;
  std::ifstream stream;
  if (std::filesystem::is_regular_file(file, ignored)) {
    stream.open(file, std::ios::binary);
  }
  if (!stream.is_open()) {
    throw UsageError(fmt::format("cannot read '{}'", file.string()));
  }
  Ending ending;
  const auto buffer = std::make_unique_for_overwrite<std::array<char, longest_line + 1>>();
  for (Size number = 1; stream.peek() != std::ifstream::traits_type::eof(); ++number) {
    try {
      if (!stream.getline(buffer->data(), std::ssize(*buffer))) {
        throw UsageError("it is unreadable, or longer than " + format_bytes(longest_line));
      }
      const bool has_newline = !stream.eof();
      const std::string_view line(buffer->data(), stream.gcount() - (has_newline ? 1 : 0));
      if (!trim(line).empty()) {
        const auto json = parse_json(line);
        if (!json && !has_newline) {
          ending.is_torn = true;
          break;
        }
        if (!json) {
          throw UsageError("it is not JSON in UTF-8, or has too many levels or members");
        }
        visit(read_record(*json), *json);
      }
      ending.whole_bytes += stream.gcount();
      ending.lacks_newline = !has_newline;
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}, line {}: {}", file.string(), number, error.what()));
    }
  }
  if (stream.bad()) {
    throw UsageError(fmt::format("cannot read '{}' to its end", file.string()));
  }
  return ending;
}

}  // namespace fftarena
