#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/progress.hpp"
#include "harness/cli/summary.hpp"
#include "harness/run/request.hpp"
#include "harness/run/scheduler.hpp"
#include "harness/run/selection.hpp"

namespace fftarena {
namespace {

Measurement gist(const Json& record) {
  return {.case_key = record.at("case"),
          .variant = record.at("variant"),
          .status = record.at("status"),
          .reason = record.value("reason", ""),
          .seconds = record.value("seconds", Numbers{}),
          .cold = record.value("cold", Numbers{}),
          .on_device = record.value("data", "") == "device"};
}

class CommandReferee final : public Referee {
 public:
  CommandReferee(Lineup lineup, double timeout, Summary& summary)
      : lineup_(std::move(lineup)), scheduler_(timeout), summary_(summary) {}

  [[nodiscard]] std::vector<std::string> variants() const override {
    std::vector<std::string> labels;
    labels.reserve(lineup_.job.entries.size());
    for (const Entry& entry : lineup_.job.entries) {
      labels.push_back(entry.label);
    }
    return labels;
  }

  Measurement measure(const std::string& case_text, Precision precision,
                      const std::string& variant) override {
    auto lineup = std::make_shared<Lineup>(lineup_);
    lineup->precisions = {precision};
    lineup->job.run.plan_again = false;
    std::erase_if(lineup->job.entries, [&](const Entry& entry) { return entry.label != variant; });
    Json result;
    Agenda({{lineup, case_text}}).for_each_job([&](const Job& job) {
      progress_.begin(fmt::format("{} {} {}", job.key, job.precision, variant));
      scheduler_.run(job, [&](Json record) { result = std::move(record); });
    });
    progress_.finish(result);
    summary_.add({result});
    return gist(result);
  }

 private:
  Lineup lineup_;
  Scheduler scheduler_;
  Progress progress_{0};
  Summary& summary_;
};

}  // namespace

ExitCode suite_command(const Command& command, RunOptions options, bool as_json) {
  const Settings settings(option_values(options.suite_options, command.options));
  const Catalogue catalogue = survey(options.additions);
  // What the command chooses by itself may be unavailable without that being a fault.
  const auto missing = read_request(options, catalogue).missing;
  const auto only_excludes = [](const std::string& list) {
    return std::ranges::all_of(parse_selectors(list), &Selector::excludes);
  };
  if (std::ranges::all_of(options.variants, only_excludes)) {
    options.variants.push_back(command.default_variants);
  }
  const Lineup lineup = *read_request(options, catalogue).items.at(0).lineup;

  Summary summary(true, 0);
  const std::string text = [&] {
    CommandReferee referee(lineup, options.timeout, summary);
    return command.run({options.cases.front(), lineup.precisions, settings, as_json}, referee);
  }();
  fmt::print("{}", text);
  std::fflush(stdout);
  return conclude(summary.exit_code(), missing);
}

}  // namespace fftarena
