#include "harness/results/exports.hpp"

#include <cmath>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/results/markup.hpp"

namespace fftarena {
namespace {

/// Each column's heading, and the record's cell in it.
OrderedMap<std::string> csv_row(const Record& record, std::vector<std::string> phases) {
  const auto number = [](std::optional<double> value) {
    return value && std::isfinite(*value) ? to_text(*value) : "";
  };
  const Accuracy error = record.error.value_or(Accuracy());
  const RecordTimes& times = record.times;
  OrderedMap<std::string> row{{"suite", csv_text(record.key.suite)},
                              {"case", csv_text(record.key.case_key)},
                              {"precision", csv_text(record.key.precision)},
                              {"variant", csv_text(record.key.variant)},
                              {"role", csv_text(record.role)},
                              {"status", to_string(record.status)},
                              {"l2_error", number(error.l2)},
                              {"l2_limit", number(error.l2_limit)},
                              {"max_error", number(error.max)},
                              {"max_limit", number(error.max_limit)},
                              {"method", csv_text(error.method)}};
  phases.insert(phases.begin(), {"plan", "first", "execute", "end_to_end"});
  for (const std::string& name : phases) {
    row[name + "_seconds"] = number(times.seconds.get(name));
  }
  row["floor_seconds"] = number(record.floor_seconds);
  row["data"] = csv_text(record.data);
  row["host_bytes"] = record.memory ? std::to_string(record.memory->host) : "";
  row["device_bytes"] = record.memory ? std::to_string(record.memory->device) : "";
  row["reason"] = csv_text(record.reason);
  row["unreliable"] = csv_text(times.unreliable.value_or(""));
  row["uncertainty"] = number(times.uncertainty);
  row["unreliable_end_to_end"] = csv_text(times.unreliable_end_to_end.value_or(""));
  row["adapted"] = record.adapted ? "true" : "";
  return row;
}

Json benchmark_context(const Json& context) {
  return {
      {"date", member(context, "started")}, {"host_name", hardware_of(context)},
      {"executable", "fftarena"},           {"num_cpus", member(member(context, "host"), "cores")},
      {"library_build_type", "release"},    {"json_schema_version", 1},
      {"commit", member(context, "commit")}};
}

std::string benchmark_name(const RecordKey& key) {
  return fmt::format("{}/{}/{}/{}", key.suite, key.case_key, key.precision, key.variant);
}

/// The two times are the same, since only one clock was read.
void for_each_benchmark_run(const Record& record, double median, int family,
                            const std::function<void(const Json&)>& visit) {
  const std::string name = benchmark_name(record.key);
  std::vector<double> samples = record.times.samples;
  std::erase(samples, 0.0);
  samples.resize(std::max<std::size_t>(samples.size(), 1), median);
  const auto entry = [&](double seconds, const Json& rest) {
    Json result = {{"name", name},
                   {"family_index", family},
                   {"per_family_instance_index", 0},
                   {"run_name", name},
                   {"run_type", "iteration"},
                   {"repetitions", samples.size()},
                   {"threads", 1},
                   {"iterations", 1},
                   {"real_time", seconds * 1e9},
                   {"cpu_time", seconds * 1e9},
                   {"time_unit", "ns"}};
    result.update(rest);
    return result;
  };
  for (std::size_t i = 0; i < samples.size(); ++i) {
    visit(entry(samples[i], {{"repetition_index", i}}));
  }
  visit(entry(median, {{"name", name + "_median"},
                       {"run_type", "aggregate"},
                       {"aggregate_name", "median"},
                       {"aggregate_unit", "time"},
                       {"iterations", samples.size()}}));
}

}  // namespace

void write_csv(const StoredRun& run, const std::vector<std::string>& phases,
               const TextSink& write) {
  const auto header = csv_row({}, phases);
  write(fmt::format("{}\r\n", fmt::join(std::views::keys(header), ",")));
  run.read([&](const Record& record, const StoredRun::Part& /*part*/) {
    const auto row = csv_row(record, phases);
    write(fmt::format("{}\r\n", fmt::join(std::views::values(row), ",")));
  });
}

void write_benchmark_json(const StoredRun& run, const TextSink& write) {
  // Google Benchmark's tools read it in the locale's encoding.
  const auto ascii = [](const Json& value) {
    return value.dump(-1, ' ', true, Json::error_handler_t::replace);
  };
  write(R"({"benchmarks": [)");
  Strings left_out;
  int families = 0;
  const char* separator = "\n";
  run.read([&](const Record& record, const StoredRun::Part& /*part*/) {
    if (record.times.unreliable) {
      left_out[benchmark_name(record.key)] = *record.times.unreliable;
    } else if (const auto median = record.execute()) {
      for_each_benchmark_run(record, *median, families++, [&](const Json& entry) {
        write(std::exchange(separator, ",\n") + ascii(entry));
      });
    }
  });
  Json context = benchmark_context(run.parts().front().context);
  for (const auto& [name, cause] : left_out) {
    context["unreliable"].push_back({{"name", name}, {"cause", cause}});
  }
  write(fmt::format("\n],\n\"context\": {}}}\n", ascii(context)));
}

}  // namespace fftarena
