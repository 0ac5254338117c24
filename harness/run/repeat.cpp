#include "harness/run/repeat.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/run/scheduler.hpp"
#include "harness/run/selection.hpp"

namespace fftarena {
namespace {

/// The program, behind `env` if the user's variables took the place of the variant's own.
std::vector<std::string> program(const KnownVariant& variant) {
  std::vector<std::string> words;
  for (const auto& [name, value] : worker_environment(variant)) {
    if (value != variant.environment.at(name)) {
      words.push_back(fmt::format("{}={}", name, value));
    }
  }
  if (!words.empty()) {
    words.insert(words.begin(), "env");
  }
  words.emplace_back("fftarena");
  return words;
}

}  // namespace

std::vector<std::string> repeat_command(const RunOptions& options, const Catalogue& catalogue,
                                        const CaseTask& task, const Record& record) {
  const Entry& entry = *std::ranges::find(task.entries, record.key.variant, &Entry::label);
  auto command = program(catalogue.variant(task.suite, entry.name));
  command.insert(command.end(), {options.timed ? "run" : "verify", task.suite});
  std::set<std::string> precisions{task.precision};
  for (const EarlierProblem& earlier : record.after) {
    precisions.insert(earlier.precision);
    if (earlier.case_key != task.spelling && earlier.case_key != command.back()) {
      command.push_back(earlier.case_key);
    }
  }
  command.push_back(task.spelling);
  const auto add = [&](const std::string& flag, const std::string& value) {
    command.insert(command.end(), {flag, value});
  };
  add("--precision", fmt::format("{}", fmt::join(precisions, ",")));
  // A culprit goes first.
  std::vector<std::string> labels{entry.label};
  if (!record.culprit.empty()) {
    labels.insert(labels.begin(), record.culprit);
  } else if (!record.victim.empty()) {
    labels.push_back(record.victim);
  }
  add("--variant", fmt::format("{}", fmt::join(labels, ",")));
  const Size executions =
      std::max(options.executions, record.wrong_executions > 0 ? race_executions : 0);
  if (executions > 0) {
    add("--executions", std::to_string(executions));
  }
  add("--seed", std::to_string(options.seed));
  add("--threads", std::to_string(task.run.threads));
  for (const auto& [name, file] : task.run.inputs) {
    add("--input", fmt::format("{}={}", name, std::filesystem::absolute(file).string()));
  }
  for (const auto& [name, value] : options.suite_options) {
    add("--" + name, value);
  }
  for (const Plugin& plugin : catalogue.plugins) {
    add("--plugin", plugin.argument());
  }
  if (!entry.files.empty()) {
    add("--" + entry.option, fmt::format("{}={}", entry.name, fmt::join(entry.files, ":")));
  }
  if (options.timeout != RunOptions::default_timeout) {
    add("--timeout", fmt::format("{}", options.timeout));
  }
  if (options.strict) {
    command.emplace_back("--strict");
  }
  if (task.audit) {
    command.emplace_back("--audit");
  }
  return command;
}

}  // namespace fftarena
