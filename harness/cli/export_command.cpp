#include <fftarena/errors.hpp>

#include "harness/cli/commands.hpp"
#include "harness/results/exports.hpp"
#include "harness/results/junit.hpp"

namespace fftarena {

ExitCode export_command(const ExportOptions& options) {
  if (options.csv.empty() && options.benchmark.empty() && options.junit.empty()) {
    throw UsageError("export needs --csv, --benchmark or --junit, with a file");
  }
  const StoredRun run(options.folders);
  KnownFailures known(options.known_failures);
  // All is read once before anything is written.
  std::vector<TestCase> tests;
  bool timed = false;
  const auto remarks = run.read([&](const Record& record, const Json&, const StoredRun::Part&) {
    tests.push_back(as_test_case(record, known));
    timed = timed || record.execute.has_value();
  });
  if (!options.benchmark.empty() && !timed) {
    throw UsageError("--benchmark needs times, and no record has any; they come from `run`");
  }
  for (const std::string& remark : remarks) {
    complain(remark);
    tests.push_back(command_failure(remark));
  }
  if (!options.csv.empty()) {
    write_document(options.csv, [&](const TextSink& write) { write_csv(run, write); });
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
