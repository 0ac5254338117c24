#include "harness/run/context.hpp"

#include <omp.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <fftarena/memory.hpp>

#include "harness/core/installation.hpp"
#include "harness/run/launcher.hpp"
#include "harness/run/store.hpp"

namespace fftarena {
namespace {

Json host() {
  utsname system{};
  uname(&system);
  return {{"cpu", system_field("/proc/cpuinfo", "model name").value_or(system.machine)},
          {"cores", omp_get_num_procs()},
          {"memory_bytes", total_host_bytes()},
          {"system", std::string(system.sysname) + " " + system.release + " " + system.machine}};
}

/// Only variables that change results, since the rest may hold secrets.
Strings environment() {
  constexpr std::array prefixes{"CUDA_", "CUFFT_", "CUBLAS_",  "OMP_",   "GOMP_",           "KMP_",
                                "MKL_",  "POCL_",  "OCL_ICD_", "CLFFT_", "FFTARENA_OPENCL_"};
  constexpr std::array irrelevant{"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"};
  Strings variables;
  for (const auto& variable : process_environment()) {
    const std::string& name = variable.first;
    const bool relevant =
        name == "LD_PRELOAD" || name == "GLIBC_TUNABLES" ||
        std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
    if (relevant && std::ranges::find(irrelevant, name) == irrelevant.end()) {
      variables.insert(variable);
    }
  }
  return variables;
}

std::string file_digest(const std::string& file) {
  Digest digest;
  digest.add_file(file);
  return digest.text();
}

Json addition_digests(const Catalogue& catalogue) {
  Json digests = Json::array();
  for (const Plugin& plugin : catalogue.plugins) {
    digests.push_back(file_digest(plugin.file));
  }
  for (const KnownVariant& variant : catalogue.variants) {
    for (const std::string& file : variant.files) {
      digests.push_back(file_digest(file));
    }
  }
  return digests;
}

/// Sorted. Some are loaded only by workers.
std::set<std::string> own_libraries() {
  std::set<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(installation_root() / "lib")) {
    if (entry.path().filename().string().starts_with("libfftarena_")) {
      files.insert(entry.path());
    }
  }
  return files;
}

/// A commit does not tell two builds of a changed tree apart, nor of a plug-in's own library.
std::string code_digest(const Catalogue& catalogue, const Agenda& agenda) {
  Digest digest;
  digest.add_file("/proc/self/exe");
  std::set<std::string> modules;
  const auto add = [&](const std::string& file) {
    if (modules.insert(file).second) {
      digest.add_file(file);
    }
  };
  std::ranges::for_each(own_libraries(), add);
  for (const CaseTask& task : agenda.suite_tasks()) {
    add(task.suite_module);
    for (const Entry& entry : task.entries) {
      add(entry.module);
    }
  }
  for (const Plugin& plugin : catalogue.plugins) {
    std::ranges::for_each(plugin.loaded_files, add);
  }
  return digest.text();
}

}  // namespace

Json make_context(const RunOptions& options, const Catalogue& catalogue, const Agenda& agenda,
                  const Strings& input_copies) {
  Strings build = build_facts();
  Strings inputs;
  Strings suite_options;
  std::map<std::string, Strings> variant_environment;
  for (const CaseTask& task : agenda.suite_tasks()) {
    inputs.insert(task.run.inputs.begin(), task.run.inputs.end());
    suite_options.insert(task.run.suite_options.begin(), task.run.suite_options.end());
    for (const Entry& entry : task.entries) {
      if (!entry.environment.empty()) {
        variant_environment[entry.label] = entry.environment;
      }
    }
  }
  Strings input_digests;
  for (const auto& [name, file] : input_copies) {
    input_digests[name] = file_digest(file);
  }
  const Shard& shard = agenda.shard();
  Json context = {
      {"schema", record_schema},
      {"version", build["version"]},
      {"commit", build["commit"]},
      {"code_digest", code_digest(catalogue, agenda)},
      {"compiler", build["compiler"]},
      {"command", options.command},
      {"started", utc_now("%FT%TZ")},
      {"finished", nullptr},
      {"expected_records", agenda.records()},
      {"shard", shard.count > 1 ? Json{{"index", shard.index}, {"count", shard.count}} : Json()},
      {"cases_digest", agenda.cases_digest()},
      {"records_digest", agenda.records_digest()},
      {"seed", options.seed},
      {"threads", options.threads},
      {"timed", options.timed},
      {"time_budget", options.time_budget},
      {"timeout", options.timeout},
      {"flush_cache", !options.no_flush},
      {"save_output", options.save_output},
      {"audit", options.audit},
      {"strict", options.strict},
      {"executions", options.executions},
      {"suite_options", suite_options},
      {"inputs", inputs},
      {"input_digests", input_digests},
      {"addition_digests", addition_digests(catalogue)},
      {"host", host()},
      {"binding", or_null(binding_warning())},
      {"warnings", agenda.warnings()},
      {"ceilings", Json::object()},
      {"environment", environment()},
      {"variant_environment", variant_environment},
  };
  if (options.race) {
    context["race"] = {{"min_slowdown", or_null(options.race->min_slowdown_percent)},
                       {"time_budget", or_null(options.race->seconds)}};
  }
  context.update(catalogue_json(catalogue));
  return context;
}

}  // namespace fftarena
