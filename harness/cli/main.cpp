#include "harness/cli/command_line.hpp"
#include "harness/cli/completion.hpp"
#include "harness/worker/serve.hpp"

namespace fftarena {
namespace {

ExitCode dispatch(const CommandLine& line) {
  if (line.of_suite) {
    return suite_command(*line.of_suite, line.run, line.as_json);
  }
  if (line.name == "completion") {
    print(completion_script(line.shell));
    return ExitCode::success;
  }
  if (line.name == "list") {
    return list_command(line.run, line.as_json);
  }
  if (line.name == "compare") {
    return compare_command(line.compare);
  }
  if (line.name == "export") {
    return export_command(line.exports);
  }
  if (line.name == "report") {
    return report_command(line.report_folders, line.run.out);
  }
  return line.name == "race" ? race_command(line.run, line.race_pages) : run_command(line.run);
}

ExitCode run_program(const std::vector<std::string>& words) {
  prepare_standard_streams();
  const auto parsed = read_command_line(words);
  const auto* line = std::get_if<CommandLine>(&parsed);
  const ExitCode code = line != nullptr ? dispatch(*line) : std::get<ExitCode>(parsed);
  if (const auto failure = standard_output_failure()) {
    complain(*failure);
    return code == ExitCode::failure ? code : ExitCode::usage;
  }
  return code;
}

}  // namespace
}  // namespace fftarena

extern "C" int fftarena_main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const bool is_worker = words.size() == 1 && words.front() == "worker";
    return is_worker ? fftarena::serve() : static_cast<int>(fftarena::run_program(words));
  } catch (const std::exception& error) {
    fftarena::complain(error.what());
    return static_cast<int>(fftarena::ExitCode::usage);
  }
}
