#include "harness/run/resume.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>
#include <fftarena/table.hpp>

#include "harness/results/stored_run.hpp"

namespace fftarena {
namespace {

/// A field of the context, and what a user calls it.
struct Condition {
  const char* field;
  const char* name;
};

constexpr std::array<Condition, 20> conditions{{
    {"version", "the program's version"},
    {"commit", "the program's commit"},
    {"code_digest", "the code of the program, a module, or a library that a plug-in links"},
    {"timed", "timing (run, and not verify)"},
    {"race", "the terms of a race"},
    {"seed", "--seed"},
    {"threads", "--threads"},
    {"time_budget", "--time-budget"},
    {"timeout", "--timeout"},
    {"flush_cache", "the flushing of the cache"},
    {"save_output", "--save-output"},
    {"audit", "--audit"},
    {"strict", "--strict"},
    {"executions", "--executions"},
    {"suite_options", "the suite's options"},
    {"shard", "--shard"},
    {"cases_digest", "the cases or their precisions"},
    {"records_digest", "the list of records, by case and variant"},
    {"input_digests", "an input file"},
    {"addition_digests", "a plug-in or a library"},
}};

/// A batch job that is queued again may get another GPU of the same kind.
Json portable_environment(const Json& context) {
  Json variables = member(context, "environment");
  if (variables.is_object()) {
    variables.erase("CUDA_VISIBLE_DEVICES");
  }
  return variables;
}

Json library_versions(const Json& context) {
  std::map<std::string, Json> versions;
  for (const Json& variant : member(context, "variants")) {
    if (const Json& libraries = member(variant, "libraries"); libraries.is_object()) {
      for (const auto& [name, version] : libraries.items()) {
        versions[name] = version;
      }
    }
  }
  // As pairs, since a large object is slow to build.
  return std::vector<std::pair<std::string, Json>>(versions.begin(), versions.end());
}

/// A signal handler may not allocate.
std::string& interruption_message() {
  static auto& words = *new std::string;
  return words;
}

void part(int signal) {
  const std::string& words = interruption_message();
  [[maybe_unused]] const auto written = write(STDERR_FILENO, words.data(), words.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Json resumed_context(Json earlier, const Json& fresh, const std::filesystem::path& folder) {
  std::vector<std::string> differences;
  const auto check = [&](const std::string& name, const Json& then, const Json& now, bool show) {
    if (to_text(then) != to_text(now)) {
      differences.push_back(
          show ? fmt::format("{} ({} then, {} now)", name, to_text(then), to_text(now)) : name);
    }
  };
  for (const auto [field, name] : conditions) {
    check(name, member(earlier, field), member(fresh, field),
          std::string_view(field).find("digest") == std::string_view::npos);
  }
  check("the hardware", hardware_of(earlier), hardware_of(fresh), true);
  check("the environment", portable_environment(earlier), portable_environment(fresh), true);
  check("a library's version", library_versions(earlier), library_versions(fresh), false);
  if (!differences.empty()) {
    throw UsageError(fmt::format("cannot resume '{}', whose run differs from this one in {}",
                                 folder.string(), fmt::join(differences, "; ")));
  }
  if (!member(earlier, "resumed").is_array()) {
    earlier["resumed"] = Json::array();
  }
  earlier["resumed"].push_back(fresh.at("started"));
  return earlier;
}

void prepare_for_interruption(const std::filesystem::path& folder) {
  interruption_message() = fmt::format(
      "\nfftarena: interrupted. To go on, repeat the command with --resume and --out '{}'\n",
      printable(folder.string()));
  for (const int signal : {SIGINT, SIGTERM}) {
    if (std::signal(signal, part) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace fftarena
