#include <algorithm>

#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/progress.hpp"
#include "harness/cli/summary.hpp"
#include "harness/core/installation.hpp"
#include "harness/run/request.hpp"
#include "harness/run/scheduler.hpp"
#include "harness/run/selection.hpp"

namespace fftarena {
namespace {

Measurement measurement_of(const Record& record) {
  const RecordTimes& times = record.times;
  Measurement result{.case_key = record.key.case_key,
                     .variant = record.key.variant,
                     .status = to_string(record.status),
                     .reason = record.reason,
                     .seconds = Numbers(times.seconds.begin(), times.seconds.end()),
                     .cold = Numbers(times.cold.begin(), times.cold.end()),
                     .error = record.l2()};
  if (record.execute()) {
    result.timings = {{"execute", record.timing()}, {"end_to_end", record.timing("end_to_end")}};
    result.reason = times.unreliable.value_or(times.unreliable_end_to_end.value_or(""));
  }
  if (times.unreliable) {
    result.status = "unreliable";
    result.seconds = result.cold = {};
  }
  if (record.is_ok() && record.adapted) {
    return {
        result.case_key, result.variant, "adapted", "its time is not the library's own", {}, {}};
  }
  return result;
}

class CommandReferee final : public Referee {
 public:
  CommandReferee(TaskTemplate prototype, const RunOptions& options, Summary& summary)
      : prototype_(std::move(prototype)),
        timeout_(options.timeout),
        progress_(options.quiet, 0),
        summary_(summary) {}

  [[nodiscard]] std::vector<std::string> variants() const override {
    std::vector<std::string> labels;
    labels.reserve(prototype_.task.entries.size());
    for (const Entry& entry : prototype_.task.entries) {
      labels.push_back(entry.label);
    }
    return labels;
  }

  void warm_up(const std::string& case_text, Precision precision,
               const std::string& variant) override {
    RunSettings untimed = prototype_.task.run;
    untimed.timed = false;
    record_of(case_text, precision, variant, untimed);
  }

  Measurement measure(const std::string& case_text, Precision precision, const std::string& variant,
                      double planning_seconds) override {
    RunSettings run = prototype_.task.run;
    run.planning_budget = planning_seconds;
    const Record record = record_of(case_text, precision, variant, run);
    progress_.finish(record);
    summary_.add({record});
    return measurement_of(record);
  }

  [[nodiscard]] bool is_python(const std::string& variant) const override {
    return is_python_file(
        std::ranges::find(prototype_.task.entries, variant, &Entry::label)->module);
  }

 private:
  Record record_of(const std::string& case_text, Precision precision, const std::string& variant,
                   const RunSettings& run) {
    auto prototype = std::make_shared<TaskTemplate>(prototype_);
    prototype->precisions = {precision};
    prototype->task.run = run;
    prototype->task.run.probe = false;
    std::erase_if(prototype->task.entries,
                  [&](const Entry& entry) { return entry.label != variant; });
    Scheduler& scheduler = schedulers_.try_emplace(variant, timeout_).first->second;
    Record result;
    const Agenda agenda({{prototype, case_text}});
    for (const std::string& warning : agenda.warnings()) {
      if (warnings_.insert(warning).second) {
        complain("warning: " + warning);
      }
    }
    agenda.for_each_task([&](const CaseTask& task) {
      progress_.begin(fmt::format("{} {} {}", task.key, task.precision, variant));
      scheduler.run(
          task, [&](Record record) { result = std::move(record); },
          [](const std::string& trouble) { throw UsageError(trouble); });
    });
    return result;
  }

  TaskTemplate prototype_;
  double timeout_;
  std::map<std::string, Scheduler> schedulers_;
  std::set<std::string> warnings_;
  Progress progress_;
  Summary& summary_;
};

}  // namespace

ExitCode suite_command(const Command& command, RunOptions options, bool as_json) {
  const Settings settings(option_values(options.suite_options, command.options));
  const Catalogue catalogue = survey(options);
  // What the command chooses by itself may be unavailable without that being a fault.
  const auto missing = read_request(options, catalogue).missing;
  if (only_excludes(parse_selectors(options.variants))) {
    options.variants.push_back(command.default_variants);
  }
  const TaskTemplate prototype = *read_request(options, catalogue).items.at(0).prototype;

  Summary summary(options, catalogue, 0);
  const std::string text = [&] {
    CommandReferee referee(prototype, options, summary);
    return command.run(
        {options.cases.front(), prototype.precisions, settings, as_json, prototype.task.run.inputs},
        referee);
  }();
  print(text);
  return conclude(summary.exit_code(), missing);
}

}  // namespace fftarena
