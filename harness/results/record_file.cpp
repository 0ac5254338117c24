#include "harness/results/record_file.hpp"

#include <cmath>
#include <fstream>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/text.hpp>

#include "harness/core/text_file.hpp"

namespace fftarena {
namespace {

constexpr Size max_line_bytes = 4 * mebibyte;

/// What is written for an empty value: the value, null, or nothing. The reader takes a field that
/// is null or absent for empty, unless it is `required`.
enum class IfEmpty : std::uint8_t { required, write, null, omit };

template <class Value, class Type>
concept Is = std::same_as<std::remove_const_t<Value>, Type>;

/// Calls `field(name, member, if_empty)` for each field of a record or a part of one, in the order
/// of writing. The reader and the writer both go by this list.
template <class Part, class Field>
void for_each_field(Part& x, const Field& field) {
  using enum IfEmpty;
  if constexpr (Is<Part, Record>) {
    field("suite", x.key.suite, required);
    field("case", x.key.case_key, required);
    field("precision", x.key.precision, required);
    field("variant", x.key.variant, required);
    field("role", x.role, write);
    field("status", x.status, required);
    field("reason", x.reason, omit);
    field("threads", x.threads, omit);
    field("error", x.error, null);
    field("floor_seconds", x.floor_seconds, null);
    field("memory", x.memory, null);
    field("metrics", x.metrics, write);
    field("artifacts", x.artifacts, write);
    field("data", x.data, omit);
    field("destroys_input", x.destroys_input, omit);
    field("ceilings", x.ceilings, omit);
    field("executions", x.executions, omit);
    field("reads_watched", x.reads_watched, omit);
    field("adapted", x.adapted, omit);
    field("wrong_executions", x.wrong_executions, omit);
    field("hard_inputs", x.hard_inputs, omit);
    field("output", x.output, omit);
    field("failing_input", x.failing_input, omit);
    field("size_check", x.size_check, omit);
    field("observations", x.observations, omit);
    field("seconds", x.times.seconds, omit);
    field("uncertainty", x.times.uncertainty, omit);
    field("unreliable", x.times.unreliable, omit);
    field("unreliable_end_to_end", x.times.unreliable_end_to_end, omit);
    field("least_seconds", x.times.min_seconds, omit);
    field("queue_seconds", x.times.queue_seconds, omit);
    field("host_pace", x.times.host_pace, omit);
    field("host_wait", x.times.host_wait, omit);
    field("cold", x.times.cold, omit);
    field("plan_cached", x.times.plan_cached, omit);
    field("samples", x.times.samples, omit);
    field("problem", x.problem, omit);
    field("culprit", x.culprit, omit);
    field("victim", x.victim, omit);
    field("after", x.after, omit);
    field("attempts", x.attempts, omit);
    field("repeat", x.repeat, omit);
    field("race", x.times.race, omit);
  } else if constexpr (Is<Part, Accuracy>) {
    field("l2", x.l2, null);
    field("l2_limit", x.l2_limit, null);
    field("max", x.max, null);
    field("max_limit", x.max_limit, null);
    field("method", x.method, write);
    field("worst", x.worst, null);
  } else if constexpr (Is<Part, MemoryUse>) {
    field("host", x.host, write);
    field("device", x.device, write);
    field("host_work", x.host_work, write);
    field("device_work", x.device_work, write);
  } else if constexpr (Is<Part, SizeCheck>) {
    field("claim", x.claim, write);
    field("library", x.library.status, write);
    field("reason", x.library.reason, null);
  } else if constexpr (Is<Part, RecordedObservation>) {
    field("outcome", x.outcome, write);
    field("reason", x.reason, omit);
    field("flaw", x.is_flaw, omit);
  } else if constexpr (Is<Part, EarlierProblem>) {
    field("case", x.case_key, write);
    field("precision", x.precision, write);
  } else if constexpr (Is<Part, Outcome>) {
    field("status", x.status, write);
    field("reason", x.reason, null);
  } else {
    static_assert(Is<Part, RaceResult>);
    field("against", x.against, write);
    field("verdict", x.verdict, required);
    field("ratio", x.ratio, required);
    field("low", x.low, null);
    field("high", x.high, null);
    field("threshold", x.threshold, write);
    field("restarts", x.restarts, write);
    field("pairs", x.pairs, write);
    field("base_seconds", x.base_seconds, required);
    field("new_seconds", x.new_seconds, required);
    field("reason", x.reason, omit);
  }
}

template <class Value>
concept Scalar = std::is_arithmetic_v<Value> || Is<Value, std::string>;
template <class Value>
concept Optional = requires(Value value) { value.has_value(); };
template <class Value>
concept Map = requires(Value value) { value.begin()->second; };

[[noreturn]] void refuse_field(const char* name) {
  throw UsageError(fmt::format("its '{}' is missing or of the wrong type", name));
}

/// Returns false if the JSON has another type.
template <class Value>
bool read_value(const Json& json, Value& value) {
  if constexpr (Is<Value, Status>) {
    value = static_cast<Status>(std::ranges::find(status_names, plain_text(json)) -
                                status_names.begin());
    return json.is_string();
  } else if constexpr (Is<Value, double>) {
    // A number that is not finite is written as null.
    value = json.is_number() ? json.get<double>() : NAN;
    return json.is_number() || json.is_null();
  } else if constexpr (Scalar<Value>) {
    const bool fits = json.is_number_integer() ? Json(value).is_number_integer()
                                               : json.type() == Json(value).type();
    value = fits ? json.get<Value>() : value;
    return fits;
  } else if constexpr (Optional<Value>) {
    return json.is_null() || read_value(json, value.emplace());
  } else if constexpr (Is<Value, Numbers>) {
    // Figures come from variants and suites. Any member that is no number stays in `source`.
    for (const auto& item : json.items()) {
      if (item.value().is_number()) {
        value[item.key()] = item.value().template get<double>();
      }
    }
    return json.is_object();
  } else if constexpr (Map<Value>) {
    bool fits = json.is_object();
    for (auto item = json.begin(); fits && item != json.end(); ++item) {
      fits = read_value(*item, value[item.key()]);
    }
    return fits;
  } else if constexpr (std::ranges::range<Value>) {
    return json.is_array() && std::ranges::all_of(json, [&](const Json& item) {
             return read_value(item, value.emplace_back());
           });
  } else {
    if (!json.is_object()) {
      return false;
    }
    for_each_field(value, [&](const char* name, auto& field, IfEmpty if_empty) {
      const Json& found = member(json, name);
      if (found.is_null() ? if_empty == IfEmpty::required : !read_value(found, field)) {
        refuse_field(name);
      }
    });
    if constexpr (Is<Value, RecordedObservation>) {
      read_value(json, value.figures);
    }
    return true;
  }
}

template <class Value>
bool is_empty(const Value& value) {
  if constexpr (std::ranges::range<Value>) {
    return value.empty();
  } else {
    return !static_cast<bool>(value);
  }
}

/// `json` is null, or what the value was read from. In that case it is updated in place.
template <class Value>
void write_value(Json& json, const Value& value) {
  if constexpr (Is<Value, Status>) {
    json = to_string(value);
  } else if constexpr (Scalar<Value>) {
    json = value;
  } else if constexpr (Optional<Value>) {
    value ? write_value(json, *value) : void(json = nullptr);
  } else if constexpr (Is<Value, Numbers>) {
    json = json.is_object() ? json : Json::object();
    for (const auto& [name, number] : value) {
      const bool is_whole = std::abs(number) < 0x1p53 && number == std::round(number);
      json[name] = is_whole ? Json(static_cast<Size>(number)) : Json(number);
    }
  } else if constexpr (Map<Value>) {
    const Json old = std::exchange(json, Json::object());
    for (const auto& [name, item] : value) {
      write_value(json[name] = member(old, name.c_str()), item);
    }
  } else if constexpr (std::ranges::range<Value>) {
    json = json.is_array() && json.size() == value.size() ? json : Json::array();
    for (std::size_t i = 0; i < value.size(); ++i) {
      write_value(json[i], value[i]);
    }
  } else {
    for_each_field(value, [&](const char* name, const auto& field, IfEmpty if_empty) {
      if (!is_empty(field) || if_empty == IfEmpty::required || if_empty == IfEmpty::write) {
        write_value(json[name], field);
      } else if (if_empty == IfEmpty::null) {
        json[name] = nullptr;
      } else {
        json.erase(name);
      }
    });
    if constexpr (Is<Value, RecordedObservation>) {
      write_value(json, value.figures);
    }
  }
}

/// Within this range, times have finite ratios, sums and counts of nanoseconds. In a list, 0 is
/// allowed too, since a coarse clock may have seen no time pass.
void check_time(double time, const char* name, bool is_in_list = false) {
  if (!is_in_list && !(time > 0)) {
    throw UsageError(fmt::format("its '{}' lacks a positive time", name));
  }
  if (time != 0 && (std::isnan(time) || time < 1e-15 || time > 1e15)) {
    throw UsageError(fmt::format("its '{}' has {} seconds, which no clock measures", name, time));
  }
}

Record checked(Record record) {
  check_length(record.key.suite, "its 'suite'");
  check_length(record.key.case_key, "its 'case'");
  check_length(record.key.precision, "its 'precision'");
  check_length(record.key.variant, "its 'variant'");
  if (!record.is_ok() || member(record.source, "seconds").is_null()) {
    return record;
  }
  const RecordTimes& times = record.times;
  check_time(record.execute().value_or(0), "seconds");
  std::ranges::for_each(times.samples, [](double time) { check_time(time, "samples", true); });
  std::ranges::for_each(times.host_pace, [](double time) { check_time(time, "host_pace", true); });
  if (!std::ranges::all_of(times.host_wait, [](double share) { return share >= 0; })) {
    refuse_field("host_wait");
  }
  if (const auto& race = times.race) {
    for (const double value : {race->ratio, race->base_seconds, race->new_seconds,
                               race->low.value_or(1), race->low ? race->high.value_or(0) : 1}) {
      check_time(value, "race");
    }
  }
  return record;
}

}  // namespace

Record read_record(Json json) {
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
  read_value(json, record);
  if (record.status == Status::unjudged) {
    throw UsageError(fmt::format("its status is none of {}", fmt::join(status_names, ", ")));
  }
  record.source = std::move(json);
  return record;
}

std::string write_record(const Record& record) {
  Json json = record.source;
  json["schema"] = record_schema;
  write_value(json, record);
  return to_text(json);
}

Ending for_each_record(const std::filesystem::path& file,
                       const std::function<void(Record)>& visit) {
  std::error_code ignored;
  std::ifstream stream;
  if (std::filesystem::is_regular_file(file, ignored)) {
    stream.open(file, std::ios::binary);
  }
  if (!stream.is_open()) {
    throw UsageError(fmt::format("cannot read '{}'", file.string()));
  }
  Ending ending;
  const auto buffer = std::make_unique_for_overwrite<std::array<char, max_line_bytes + 1>>();
  for (Size number = 1; stream.peek() != std::ifstream::traits_type::eof(); ++number) {
    try {
      if (!stream.getline(buffer->data(), std::ssize(*buffer))) {
        throw UsageError("it is unreadable, or longer than " + format_bytes(max_line_bytes));
      }
      const bool has_newline = !stream.eof();
      const std::string_view line(buffer->data(), stream.gcount() - (has_newline ? 1 : 0));
      if (!trim(line).empty()) {
        auto json = parse_json(line);
        if (!json && !has_newline) {
          ending.is_torn = true;
          break;
        }
        if (!json) {
          throw UsageError("it is not JSON in UTF-8, or has too many levels or members");
        }
        visit(checked(read_record(std::move(*json))));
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
