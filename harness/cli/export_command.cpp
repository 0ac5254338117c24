#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "harness/cli/commands.hpp"
#include "harness/cli/overwriting.hpp"
#include "harness/core/installation.hpp"
#include "harness/results/exports.hpp"
#include "harness/results/junit.hpp"

namespace fftarena {

ExitCode export_command(const ExportOptions& options) {
  if (options.csv.empty() && options.benchmark.empty() && options.junit.empty()) {
    throw UsageError("export needs --csv, --benchmark or --junit, with a file");
  }
  FileUses uses;
  uses.reads("--known-failures", options.known_failures);
  uses.writes("--csv", options.csv);
  uses.writes("--benchmark", options.benchmark);
  uses.writes("--junit", options.junit);
  uses.check();
  const StoredRun run(options.folders);
  KnownFailures known(options.known_failures);
  // All is read once before anything is written.
  std::vector<TestCase> tests;
  bool timed = false;
  int unreliable = 0;
  const auto remarks = run.read([&](const Record& record, const StoredRun::Part&) {
    tests.push_back(as_test_case(record, known));
    unreliable += record.times.unreliable ? 1 : 0;
    timed = timed || record.execute().has_value();
  });
  if (!options.benchmark.empty() && !timed) {
    throw UsageError("--benchmark needs times, and no record has any; they come from `run`");
  }
  for (const std::string& remark : remarks) {
    complain(remark);
    tests.push_back(command_failure(remark));
  }
  if (!options.benchmark.empty() && unreliable > 0) {
    complain(fmt::format(
        "--benchmark leaves out the unreliable times, {} in all; its context lists them",
        unreliable));
  }
  if (!options.csv.empty()) {
    std::vector<std::string> phases;
    for (const Manifest& manifest : installed_modules()) {
      phases.insert(phases.end(), manifest.csv_phases.begin(), manifest.csv_phases.end());
    }
    write_document(options.csv, [&](const TextSink& write) { write_csv(run, phases, write); });
  }
  if (!options.benchmark.empty()) {
    write_document(options.benchmark,
                   [&](const TextSink& write) { write_benchmark_json(run, write); });
  }
  if (!options.junit.empty()) {
    write_document(options.junit, junit_text(tests));
  }
  return ExitCode::success;
}

}  // namespace fftarena
