#include <algorithm>

#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/overwriting.hpp"
#include "harness/cli/recorder.hpp"
#include "harness/core/text_file.hpp"
#include "harness/results/junit.hpp"

namespace fftarena {
namespace {

void make_report(const Store& store) {
  if (report_command({store.folder()}, "") == ExitCode::success) {
    print(fmt::format("Report:  {}\n", (store.folder() / "report.html").string()));
  } else {
    complain("the results are safe, and `fftarena report` can make the report from them later");
  }
}

}  // namespace

ExitCode run_command(const RunOptions& options) {
  FileUses uses;
  uses.add(options);
  uses.check();
  Recorder recorder(options);
  ExitCode verdict = ExitCode::nothing_judged;
  const Summary* summary = nullptr;
  if (recorder.has_work_anywhere()) {
    summary = recorder.record();
    verdict = summary != nullptr ? summary->exit_code() : ExitCode::success;
  }
  if (summary != nullptr) {
    print(fmt::format("{}Results: {}\n", summary->text(), recorder.store().results().string()));
    if (options.timed) {
      make_report(recorder.store());
    }
  }
  const ExitCode code = recorder.finish(verdict);
  if (options.junit.empty()) {
    return code;
  }
  std::vector<TestCase> tests;
  if (summary != nullptr) {
    for_each_record(recorder.store().results(), [&](const Record& record) {
      tests.push_back(as_test_case(record, recorder.known_failures()));
    });
  }
  std::ranges::transform(recorder.missing(), std::back_inserter(tests), command_failure);
  if (code == ExitCode::usage) {
    tests.push_back(command_failure("a case cannot fit the host's memory"));
  } else if (code == ExitCode::nothing_judged && recorder.missing().empty()) {
    tests.push_back(command_failure("nothing was judged"));
  }
  write_document(recorder.own_document(options.junit), junit_text(tests));
  return code;
}

ExitCode conclude(ExitCode code, const std::vector<std::string>& missing) {
  for (const std::string& message : missing) {
    complain(message);
  }
  if (code == ExitCode::nothing_judged && missing.empty()) {
    complain("nothing was judged: no available variant takes these cases; see `fftarena list`");
  }
  return code == ExitCode::success && !missing.empty() ? ExitCode::nothing_judged : code;
}

}  // namespace fftarena
