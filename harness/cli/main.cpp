#include <omp.h>

#include <charconv>
#include <cstdio>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "harness/cli/commands.hpp"
#include "harness/cli/table.hpp"
#include "harness/core/installation.hpp"
#include "harness/run/catalogue.hpp"
#include "harness/worker/serve.hpp"

namespace fftarena {

void complain(const std::string& message) {
  std::fputs(("fftarena: " + printable(message) + "\n").c_str(), stderr);
}

namespace {

/// CLI11's own checks let NaN through, and wrap a negative seed around.
template <class Number>
CLI::Validator between(Number lowest, Number highest) {
  const auto check = [=](const std::string& text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    const bool good =
        parsed.ec == std::errc() && parsed.ptr == end && value >= lowest && value <= highest;
    return good ? "" : fmt::format("'{}' is not a number from {} to {}", text, lowest, highest);
  };
  return {check, ""};
}

/// An option that may be repeated. It takes one word each time, so a case may follow it. The words
/// are taken raw, since CLI11 would split one that has brackets.
void add_list(CLI::App& command, const std::string& flag, const std::string& value_name,
              std::vector<std::string>& values, const std::string& description) {
  const auto take = [&values](const CLI::results_t& words) {
    values = words;
    return true;
  };
  command.add_option(flag, take, description)->type_name(value_name)->take_all();
}

void add_plugin_option(CLI::App& command, RunOptions& options) {
  add_list(command, "--plugin", "FILE", options.plugins, "A module with variants of your own");
}

void add_run_options(CLI::App& command, RunOptions& options) {
  command.add_option("suite", options.suite, "Default: every suite");
  command.add_option("cases", options.cases, "Such as 256x256 or 'orf1024*64'");
  command.add_option("--preset", options.preset, "The cases to use where none is named")
      ->check(CLI::IsMember({"quick", "ci", "headline", "full"}))
      ->capture_default_str();
  add_list(command, "--variant", "GLOB[,GLOB]", options.variants,
           "Each with optional [key=value] settings. Default: all that are available");
  add_list(command, "--precision", "f32,f64", options.precisions,
           "Default: both, or an input file's own");
  add_list(command, "--input", "[NAME=]FILE", options.inputs,
           "Your own data; sizes that the case leaves out come from it");
  add_plugin_option(command, options);
  command.add_flag("--save-output", options.save_output, "Keep each variant's output");
  command.add_option("--out", options.out, "Default: a new folder in fftarena-results/")
      ->type_name("DIR");
  command.add_option("--timeout", options.timeout, "Seconds for any one step of a variant")
      ->check(between(1e-3, 1e7))
      ->capture_default_str();
  command.add_option("--seed", options.seed, "For the generated inputs")
      ->check(between<std::uint64_t>(0, UINT64_MAX))
      ->capture_default_str();
  command.add_option("--threads", options.threads, "Host threads")
      ->check(between(1, 4096))
      ->capture_default_str();
  for (const KnownSuite& known : installed_suites()) {
    for (const Setting& option :
         known.suite ? known.suite->info().options : std::vector<Setting>{}) {
      if (command.get_option_no_throw("--" + option.name) == nullptr) {
        command.add_option_function<std::string>(
            "--" + option.name,
            [&options, option](const std::string& value) {
              options.suite_options[option.name] = value;
            },
            known.name + ": " + option.description);
      }
    }
  }
}

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("Verifies Fourier-type transforms, and times those that are right.", "fftarena");
  app.set_version_flag("--version", [] { return "fftarena " + build_facts()["version"]; });
  app.require_subcommand(0, 1);
  app.footer(
      "Exit codes: 0 nothing failed; 1 a wrong answer, failure, crash or time-out;\n"
      "2 bad usage or input; 3 nothing was judged, or a named variant is unavailable.");

  RunOptions options;
  options.threads = omp_get_max_threads();
  options.command.assign(argv, argv + argc);
  options.command.front() = "fftarena";

  bool as_json = false;
  CLI::App& list = *app.add_subcommand("list", "Suites, devices and variants");
  list.add_flag("--json", as_json, "For scripts");
  add_plugin_option(list, options);

  CLI::App& run = *app.add_subcommand("run", "Judge, time, record and report");
  add_run_options(run, options);
  run.add_option("--time-budget", options.time_budget, "Seconds of samples for each record")
      ->check(between(1e-3, 1e4))
      ->capture_default_str();
  run.add_flag("--no-flush", options.no_flush, "Leave the device's cache warm between samples");

  CLI::App& verify = *app.add_subcommand("verify", "Judge and record only");
  add_run_options(verify, options);

  std::vector<std::string> folders;
  CLI::App& report = *app.add_subcommand("report", "One report from one or many runs");
  report.add_option("folders", folders, "Folders that hold results.jsonl")->required();
  report.add_option("--out", options.out, "Default: the folder itself, if there is only one")
      ->type_name("DIR");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::success : ExitCode::usage;
  }
  if (list.parsed()) {
    return list_command(options.plugins, as_json);
  }
  if (report.parsed()) {
    return report_command(folders, options.out);
  }
  if (run.parsed() || verify.parsed()) {
    options.timed = run.parsed();
    return run_command(options);
  }
  fmt::print(stderr, "{}", app.help());
  return ExitCode::usage;
}

}  // namespace
}  // namespace fftarena

int main(int argc, char** argv) {
  try {
    if (argc == 2 && std::string_view(argv[1]) == "worker") {
      return fftarena::serve();
    }
    return static_cast<int>(fftarena::dispatch(argc, argv));
  } catch (const std::exception& error) {
    fftarena::complain(error.what());
    return static_cast<int>(fftarena::ExitCode::usage);
  }
}
