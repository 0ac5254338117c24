#include "harness/cli/command_line.hpp"

#include <omp.h>

#include <charconv>
#include <ranges>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <fftarena/notation.hpp>
#include <fftarena/text.hpp>

#include "harness/cli/completion.hpp"
#include "harness/core/installation.hpp"
#include "harness/core/text_file.hpp"
#include "harness/run/catalogue.hpp"

namespace fftarena {
namespace {

/// A control character that no file's name or case begins with.
constexpr char shield = '\x1f';

/// CLI11 takes an argument in square brackets for a list in its own syntax. This hides the opening
/// bracket from it, and `unshielded` restores the value.
std::string shielded(std::string argument) {
  const std::size_t value = argument.starts_with("--") ? argument.find('=') + 1 : 0;
  return argument[value] == '[' ? argument.insert(value, 1, shield) : argument;
}

std::string unshielded(std::string value) {
  return value.starts_with(shield) ? value.erase(0, 1) : value;
}

/// A case in brackets is a list of cases. Since it could be meant as a shape, this prints a note.
std::vector<std::string> with_lists_opened(const std::vector<std::string>& cases) {
  std::vector<std::string> opened;
  for (const std::string& text : cases) {
    if (!text.starts_with('[') || !text.ends_with(']')) {
      opened.push_back(text);
      continue;
    }
    auto items = split(text.substr(1, text.size() - 2), ',');
    std::erase(items, "");
    const std::string shape = shape_with_commas(text);
    if (items.size() > 1) {
      complain(fmt::format("'{}' is read as a list of {} cases: {}{}", text, items.size(),
                           fmt::join(items, " and "),
                           shape.empty() ? "" : ". For one shape, write " + shape));
    }
    opened.insert(opened.end(), items.begin(), items.end());
  }
  return opened;
}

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

CLI::Validator one_of(const std::vector<std::string>& names) {
  const auto check = [=](const std::string& text) {
    return std::ranges::count(names, text) > 0
               ? ""
               : fmt::format("'{}' is none of {}{}", text, fmt::join(names, ", "),
                             suggestion(text, names));
  };
  return {check, fmt::format("{}", fmt::join(names, "|"))};
}

/// An option that may be repeated. It takes one word each time, so a case may follow it.
void add_list(CLI::App& command, const std::string& flag, const std::string& value_name,
              std::vector<std::string>& values, const std::string& description) {
  const auto take = [&values](const CLI::results_t& words) {
    values = words;
    return true;
  };
  command.add_option(flag, take, description)->type_name(value_name)->take_all();
}

/// A file to write, or `-`. Its name is checked before any work is done.
void add_document(CLI::App& command, const std::string& flag, std::string& file,
                  const std::string& description) {
  command.add_option(flag, file, description)->type_name("FILE")->each(check_document_path);
}

void add_gate_options(CLI::App& command, std::vector<std::string>& known_failures,
                      std::string& junit) {
  add_list(command, "--known-failures", "FILE", known_failures,
           "Records that may fail, a line each: SUITE CASE PRECISION VARIANT # reason");
  add_document(command, "--junit", junit, "A test for each record, as JUnit XML");
}

void add_addition_options(CLI::App& command, Additions& additions) {
  add_list(command, "--plugin", "[BUILD=]FILE", additions.plugins,
           "A module or a Python file with variants of your own");
  static const auto manifests = installed_modules();
  for (const Manifest& manifest : manifests) {
    if (!manifest.option.empty()) {
      add_list(command, "--" + manifest.option, "NAME=FILE", additions.libraries[manifest.option],
               manifest.suite + ": " + manifest.help);
    }
  }
}

void add_setting(CLI::App& command, const Setting& option, const std::string& prefix,
                 Strings& values) {
  if (command.get_option_no_throw("--" + option.name) == nullptr) {
    command
        .add_option_function<std::string>(
            "--" + option.name,
            [&values, option](const std::string& value) { values[option.name] = value; },
            prefix + option.description)
        ->type_name(option.choices.empty() ? "N" : "TEXT")
        ->default_str(option.default_value);
  }
}

/// What every command that judges takes.
void add_judging_options(CLI::App& command, RunOptions& options, const char* default_precision) {
  add_list(command, "--variant", "GLOB[,GLOB]", options.variants,
           "With optional [key=value] settings; !GLOB leaves out. Default: all available");
  add_list(command, "--precision", "f32,f64", options.precisions, default_precision);
  add_addition_options(command, options.additions);
  command.add_option("--timeout", options.timeout, "Seconds for any one step of a variant")
      ->check(between(1e-3, 1e7))
      ->capture_default_str();
  command.add_option("--seed", options.seed, "For the generated inputs")
      ->check(between<std::uint64_t>(0, UINT64_MAX))
      ->capture_default_str();
  command.add_option("--threads", options.threads, "Host threads")
      ->check(between(1, 4096))
      ->capture_default_str();
  command.add_flag("-q,--quiet", options.quiet, "No progress, and of the records only what failed");
}

void add_flush_option(CLI::App& command, RunOptions& options) {
  command.add_flag("--no-flush", options.no_flush, "Leave the device's cache warm between samples");
}

void add_timing_options(CLI::App& command, RunOptions& options) {
  command.add_option("--time-budget", options.time_budget, "Seconds of samples for each record")
      ->check(between(1e-3, 1e4))
      ->capture_default_str();
  add_flush_option(command, options);
}

void add_input_option(CLI::App& command, RunOptions& options) {
  add_list(
      command, "--input", "[NAME=]FILE[:ARRAY]", options.inputs,
      "Your own .npy, .npz, .mat, HDF5 or .cfl data; it gives the sizes that the case leaves out");
}

void add_run_options(CLI::App& command, RunOptions& options,
                     const std::vector<KnownSuite>& suites) {
  command.add_option("suite", options.suite, "Default: every suite");
  command.add_option("case", options.cases, "Such as 256x256, 'orf1024*64' or 1..4096");
  add_list(command, "--cases", "FILE", options.case_files, "More cases, one a line");
  command.add_option("--preset", options.preset, "The cases to use where none is named")
      ->check(one_of(preset_names))
      ->default_str("quick");
  add_input_option(command, options);
  add_judging_options(command, options,
                      "fft also has f16 and bf16. Default: f32,f64, or an input file's own");
  command.add_flag("--audit", options.audit,
                   "Hold each size check against its library, as a sweep of yours always does");
  command
      .add_option("--executions", options.executions,
                  "So many more on fresh data, checked and not timed, to hunt a race")
      ->check(between<std::int64_t>(0, 1'000'000'000))
      ->type_name("N");
  command.add_flag("--strict", options.strict,
                   "Fail a side effect: a leak, a stray read, a changed floating-point state");
  command.add_flag("--save-output", options.save_output, "Keep each variant's output");
  command.add_option("--out", options.out, "Default: a new folder in fftarena-results/")
      ->type_name("DIR");
  command.add_flag("--resume", options.resume, "Go on with the run in --out, or begin it");
  command.add_option("--shard", options.shard, "Every Nth case. Default: mpirun's or srun's rank")
      ->type_name("I/N")
      ->check([](const std::string& text) { return text.empty() ? "it takes I/N" : ""; });
  add_gate_options(command, options.known_failures, options.junit);
  for (const KnownSuite& known : suites) {
    for (const Setting& option :
         known.suite ? known.suite->info().options : std::vector<Setting>{}) {
      add_setting(command, option, known.name + ": ", options.suite_options);
    }
  }
}

void add_page_options(CLI::App& command, Pages& pages) {
  add_document(command, "--markdown", pages.markdown, "A summary for a pull request");
  add_document(command, "--html", pages.html, "A page of the differences");
}

void add_race_options(CLI::App& command, RaceOptions& race, bool& accuracy_only) {
  command.add_option("--base", race.base, "The plug-in as it was")->type_name("FILE")->required();
  command.add_option("--new", race.next, "The build under test")->type_name("FILE")->required();
  command
      .add_option("--min-slowdown", race.min_slowdown_percent,
                  "The least that counts. Default: 5, or 2 by a GPU's clock")
      ->type_name("PERCENT")
      ->check(between(0.0, 1e6));
  command
      .add_option("--time-budget", race.seconds,
                  "Seconds for each case that stays open. Default: 3, and 15 restarts")
      ->check(between(1e-3, 1e4));
  command.add_flag("--accuracy-only", accuracy_only, "Leave the times out");
}

void add_compare_options(CLI::App& command, CompareOptions& options) {
  command.add_option("base", options.base, "The baseline's folder, or that of its shards")
      ->required();
  command.add_option("new", options.next, "The same for the run under test")->required();
  add_list(command, "--variant", "GLOB[,GLOB]", options.variants,
           "Compare only these; !GLOB leaves out");
  command.add_option("--min-slowdown", options.rules.min_slowdown_percent, "The least that counts")
      ->type_name("PERCENT")
      ->check(between(0.0, 1e6))
      ->capture_default_str();
  command.add_flag("--accuracy-only", options.rules.accuracy_only, "Leave the times out");
  command.add_flag("--strict", options.rules.strict, "Exit with 3 where it could not tell");
  command.add_flag("-q,--quiet", options.quiet, "Only the regressions and the verdict");
  add_gate_options(command, options.known_failures, options.pages.junit);
  add_page_options(command, options.pages);
  command
      .add_option("--out", options.pages.out,
                  "For comparison.md, comparison.xml and comparison.html")
      ->type_name("DIR");
}

void add_export_options(CLI::App& command, ExportOptions& options) {
  command.add_option("folders", options.folders, "A run's folder, or its shards'")->required();
  add_document(command, "--csv", options.csv, "A row for each record");
  add_document(command, "--benchmark", options.benchmark,
               "The samples, as Google Benchmark's JSON");
  add_gate_options(command, options.known_failures, options.junit);
}

/// The suites that have a command of one name, with each one's command.
using SuiteCommands = std::vector<std::pair<std::string, Command>>;

/// Takes the suite that the first argument names, or else the first one.
void choose_suite_command(const SuiteCommands& commands, CommandLine& line) {
  RunOptions& options = line.run;
  auto chosen =
      std::ranges::find(commands, options.cases.front(), &SuiteCommands::value_type::first);
  if (chosen == commands.end()) {
    chosen = commands.begin();
  } else {
    options.cases.erase(options.cases.begin());
  }
  const auto& [suite, command] = *chosen;
  if (options.cases.empty() && command.takes_inputs && !options.inputs.empty()) {
    options.cases.emplace_back();
  }
  if (options.cases.size() != 1) {
    throw CLI::ValidationError(
        fmt::format("{} {} takes one {}", command.name, suite, command.argument));
  }
  const std::string lacks = fmt::format("{} {} has no option --", command.name, suite);
  if (!options.inputs.empty() && !command.takes_inputs) {
    throw CLI::ValidationError(lacks + "input");
  }
  for (const auto& [name, value] : options.suite_options) {
    if (std::ranges::count(command.options, name, &Setting::name) == 0) {
      throw CLI::ValidationError(lacks + name);
    }
  }
  line.of_suite = command;
  options.suite = suite;
}

void add_suite_commands(CLI::App& app, CommandLine& line, const std::vector<KnownSuite>& suites) {
  std::map<std::string, SuiteCommands> by_name;
  for (const KnownSuite& known : suites) {
    for (const Command& command : known.suite ? known.suite->commands() : std::vector<Command>{}) {
      by_name[command.name].emplace_back(known.name, command);
    }
  }
  RunOptions& options = line.run;
  for (const auto& [name, commands] : by_name) {
    const Command& first = commands.front().second;
    std::string description = first.description;
    std::string argument_help = first.argument_help;
    for (const auto& [suite, command] : commands | std::views::drop(1)) {
      description += fmt::format(". After `{}`: {}", suite, command.description);
      argument_help +=
          fmt::format("; or `{}` and a {}: {}", suite, command.argument, command.argument_help);
    }
    CLI::App& parser = *app.add_subcommand(name, description);
    parser.add_option(first.argument, options.cases, argument_help)->required();
    parser.add_flag("--json", line.as_json, "For scripts");
    for (const auto& [suite, command] : commands) {
      for (const Setting& option : command.options) {
        add_setting(parser, option, commands.size() > 1 ? suite + ": " : "", options.suite_options);
      }
      if (command.takes_inputs && parser.get_option_no_throw("--input") == nullptr) {
        add_input_option(parser, options);
      }
    }
    add_judging_options(parser, options, "Default: f32, or what the problem needs");
    add_timing_options(parser, options);
    parser.callback([&line, all = commands] { choose_suite_command(all, line); });
  }
}

Grammar grammar_of(const CLI::App& app) {
  Grammar grammar;
  for (const CLI::App* command : app.get_subcommands({})) {
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) {
        grammar[command->get_name()]["--" + name] = option->get_items_expected_max() > 0;
      }
    }
  }
  return grammar;
}

/// The values of the suites' options.
std::map<std::string, std::vector<std::string>> choices_of(const std::vector<KnownSuite>& suites) {
  std::map<std::string, std::vector<std::string>> choices;
  for (const KnownSuite& known : suites) {
    for (const Setting& option :
         known.suite ? known.suite->info().options : std::vector<Setting>{}) {
      choices["--" + option.name] = option.choices;
    }
  }
  return choices;
}

/// For the first word that the parser had no place for.
std::string suggestion_for_extras(const CLI::App& app) {
  const auto extras = app.remaining(true);
  const auto chosen = app.get_subcommands();
  const Grammar grammar = grammar_of(app);
  std::vector<std::string> names;
  if (chosen.empty()) {
    std::ranges::copy(std::views::keys(grammar), std::back_inserter(names));
  } else {
    std::ranges::copy(std::views::keys(grammar.at(chosen[0]->get_name())),
                      std::back_inserter(names));
  }
  return extras.empty() ? "" : suggestion(extras[0].substr(0, extras[0].find('=')), names);
}

/// For the help of a command that takes cases: the suite's notation, or all suites' if none is
/// named.
std::string notations(const CLI::App& app, const std::vector<KnownSuite>& suites) {
  const auto chosen = app.get_subcommands();
  const CLI::Option* option = chosen.empty() ? nullptr : chosen[0]->get_option_no_throw("suite");
  if (option == nullptr) {
    return "";
  }
  const std::string named = option->results().empty() ? "" : option->results()[0];
  const bool is_known = std::ranges::count(suites, named, &KnownSuite::name) > 0;
  std::string text;
  for (const KnownSuite& known : suites) {
    if (known.suite && (!is_known || known.name == named)) {
      text += '\n' + notation_help(known);
    }
  }
  return text;
}

/// Empty if the command is to run. Else it has printed the help, the version or an error.
std::optional<ExitCode> parse(CLI::App& app, std::vector<std::string> words,
                              const std::vector<KnownSuite>& suites) {
  for (CLI::App* command : app.get_subcommands([](CLI::App*) { return true; })) {
    for (CLI::Option* option : command->get_options()) {
      option->transform(unshielded);
    }
  }
  std::ranges::transform(words, words.begin(), shielded);
  std::ranges::reverse(words);
  try {
    app.parse(words);
    return std::nullopt;
  } catch (const CLI::Success& success) {
    std::ostringstream text;
    app.exit(success, text);
    print(text.str() + notations(app, suites));
    return ExitCode::success;
  } catch (const CLI::ParseError& error) {
    const bool has_extras = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
    complain(error.what() + (has_extras ? suggestion_for_extras(app) : "") + "; see --help");
    return ExitCode::usage;
  }
}

}  // namespace

std::variant<CommandLine, ExitCode> read_command_line(const std::vector<std::string>& words) {
  CLI::App app("Verifies Fourier-type transforms, and times those that are right.", "fftarena");
  app.set_version_flag("--version", [] { return "fftarena " + build_facts()["version"]; });
  app.add_flag_callback(
      "--cmake-dir",
      [] { throw CLI::CallForVersion(installation_root() / "lib/cmake/fftarena", 0); },
      "Print the folder for find_package(fftarena), as -Dfftarena_DIR takes it");
  app.require_subcommand(0, 1);
  app.footer(
      "Exit codes: 0 nothing failed; 1 a wrong answer, failure, crash, time-out or regression; "
      "2 bad usage or input; 3 nothing was judged, not all that was asked for, or a gate could not "
      "tell.");

  CommandLine line;
  RunOptions& options = line.run;
  options.threads = omp_get_max_threads();
  options.command = words;
  options.command.insert(options.command.begin(), "fftarena");

  CLI::App& list = *app.add_subcommand("list", "Suites, devices and variants");
  list.add_option("suite", options.suite, "Only this one, with its notation");
  list.add_flag("--json", line.as_json, "For scripts");
  add_addition_options(list, options.additions);

  const auto suites = installed_suites();
  CLI::App& run = *app.add_subcommand("run", "Judge, time, record and report");
  add_run_options(run, options, suites);
  add_timing_options(run, options);

  CLI::App& verify = *app.add_subcommand("verify", "Judge and record only");
  add_run_options(verify, options, suites);
  for (CLI::App* command : {&run, &verify}) {
    command
        ->add_option("--max-failures", options.max_failures, "Begin no further case after so many")
        ->check(between(1, 1'000'000'000))
        ->type_name("N");
  }

  RaceOptions race_options;
  bool accuracy_only = false;
  CLI::App& race = *app.add_subcommand(
      "race", "Fail if a plug-in's new build is worse than its old one, timed in turns");
  add_race_options(race, race_options, accuracy_only);
  add_run_options(race, options, suites);
  add_flush_option(race, options);
  add_page_options(race, line.race_pages);

  add_compare_options(*app.add_subcommand("compare", "Fail if a run is worse than a baseline"),
                      line.compare);
  add_export_options(*app.add_subcommand("export", "A run's records in other formats"),
                     line.exports);

  CLI::App& report = *app.add_subcommand("report", "One report from one or many runs");
  report.add_option("folders", line.report_folders, "Folders that hold results.jsonl")->required();
  report.add_option("--out", options.out, "Default: the folder itself, if there is only one")
      ->type_name("DIR");

  add_suite_commands(app, line, suites);

  CLI::App& completion =
      *app.add_subcommand("completion", "A script that makes a shell complete these commands");
  completion.add_option("shell", line.shell, "For example: source <(fftarena completion bash)")
      ->required()
      ->check(one_of(shells));

  if (!words.empty() && words.front() == completing_command) {
    print(completions({words.begin() + 1, words.end()}, grammar_of(app), choices_of(suites)));
    return ExitCode::success;
  }
  if (const auto code = parse(app, words, suites)) {
    return *code;
  }
  if (app.get_subcommands().empty()) {
    print_to_standard_error(app.help());
    return ExitCode::usage;
  }
  line.name = app.get_subcommands().front()->get_name();
  options.timed = !verify.parsed() && !accuracy_only;
  if (run.parsed() && run.count("--time-budget") == 0 && options.runs_quick_preset()) {
    options.time_budget = RunOptions::quick_time_budget;
  }
  options.race = race.parsed() ? std::optional(race_options) : std::nullopt;
  if (!line.of_suite) {
    options.cases = with_lists_opened(options.cases);
  } else if (options.cases.front().find(',') == std::string::npos) {
    options.cases = with_lists_opened(options.cases);
    options.cases.resize(1);
  }
  return line;
}

}  // namespace fftarena
