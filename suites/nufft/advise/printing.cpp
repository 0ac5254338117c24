#include "suites/nufft/advise/printing.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <fftarena/notation.hpp>
#include <fftarena/nufft/variant.hpp>
#include <fftarena/table.hpp>

namespace fftarena::nufft {
namespace {

using Json = nlohmann::ordered_json;

std::string option_text(const Option& option) {
  return fmt::format("{} in {} with tol={}", printable(option.measurement.variant),
                     to_string(option.precision), format_scientific(option.tolerance));
}

std::string options_text(const std::vector<Option>& options) {
  std::vector<std::string> names(options.size());
  std::ranges::transform(options, names.begin(), option_text);
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string table_text(const Trials& trials) {
  Table table({"variant", "precision", "tol", "error", "setpts", "execute", "in all", ""},
              "<<>>>>><");
  std::vector<Option> options = trials.options;
  std::ranges::stable_sort(options, {}, [&](const Option& option) {
    const bool is_timed = option.measurement.status == "ok";
    return std::pair(!option.meets(trials.need),
                     is_timed ? option.total(trials.need, "execute").seconds : HUGE_VAL);
  });
  for (const Option& option : options) {
    const Measurement& measured = option.measurement;
    std::vector<std::string> row{measured.variant, to_string(option.precision),
                                 format_scientific(option.tolerance)};
    if (!measured.timings.empty()) {
      row.push_back(fmt::format("{:.1e}", measured.error.value_or(NAN)));
    }
    if (measured.status == "ok") {
      row.insert(row.end(), {format_seconds(measured.seconds.at(phase::set_points)),
                             format_seconds(measured.seconds.at("execute")),
                             format_seconds(option.total(trials.need, "execute").seconds),
                             option.meets(trials.need) ? "" : "error too large"});
    } else {
      row.push_back(measured.status + ": " + measured.reason);
    }
    table.add(row);
  }
  return table.text();
}

std::string choice_text(const Trials& trials, const std::string& span) {
  const Advice advice = advise(trials.options, trials.need, span);
  if (!advice.undecided.empty()) {
    return fmt::format(
        "undecided, since these times are unreliable: {}. Ask again on a quieter machine, or with "
        "fewer --threads.",
        options_text(advice.undecided));
  }
  if (!advice.best) {
    return "none that was tried is right and has so small an error.";
  }
  return fmt::format(
      "{}, in {}. Its error is {:.1e}.{}", option_text(*advice.best),
      format_seconds(advice.best->total(trials.need, span).seconds),
      advice.best->measurement.error.value_or(NAN),
      advice.ties.empty() ? "" : fmt::format(" It is a tie with {}.", options_text(advice.ties)));
}

Json option_json(const Option& option, const Need& need, const std::string& span) {
  const Measurement& measured = option.measurement;
  Json item{{"case", measured.case_key},
            {"variant", measured.variant},
            {"precision", to_string(option.precision)},
            {"tolerance", option.tolerance},
            {"status", measured.status},
            {"error", measured.error ? Json(*measured.error) : Json()},
            {"is_enough", option.meets(need)}};
  if (measured.status == "ok") {
    item["seconds"] = measured.seconds;
    item["total_seconds"] = option.total(need, span).seconds;
  } else {
    item["reason"] = measured.reason;
  }
  return item;
}

Json options_json(const std::vector<Option>& options, const Need& need, const std::string& span) {
  Json list = Json::array();
  for (const Option& option : options) {
    list.push_back(option_json(option, need, span));
  }
  return list;
}

}  // namespace

std::string advice_text(const Trials& trials) {
  std::string text = fmt::format(
      "{}\nFor an error of {} at most, with {} execution{} for each setpts:\nFastest: {}\n",
      table_text(trials), format_scientific(trials.need.error), trials.need.executions,
      trials.need.executions == 1 ? "" : "s", choice_text(trials, "execute"));
  if (std::ranges::any_of(trials.options, [](const Option& option) {
        const auto& timings = option.measurement.timings;
        return !timings.empty() &&
               timings.at("execute").seconds != timings.at("end_to_end").seconds;
      })) {
    text += fmt::format("From host memory to host memory: {}\n", choice_text(trials, "end_to_end"));
  }
  if (trials.need.f32_rounding > trials.need.error / 10) {
    text += fmt::format(
        "In f32, converting your points to radians adds an error of about {:.0e}. The choice "
        "counts it, and the errors above do not.\n",
        trials.need.f32_rounding);
  }
  if (!trials.unfinished.empty()) {
    text += fmt::format("The time limit cut short: {}\n", fmt::join(trials.unfinished, ", "));
  }
  return text;
}

std::string advice_json(const Trials& trials) {
  Json all{{"schema", 1}, {"error", trials.need.error}, {"executions", trials.need.executions}};
  all["f32_rounding"] = trials.need.f32_rounding;
  for (const char* span : {"execute", "end_to_end"}) {
    const Advice advice = advise(trials.options, trials.need, span);
    all[span] = {{"best", advice.best ? option_json(*advice.best, trials.need, span) : Json()},
                 {"ties", options_json(advice.ties, trials.need, span)},
                 {"undecided", options_json(advice.undecided, trials.need, span)}};
  }
  all["measurements"] = options_json(trials.options, trials.need, "execute");
  all["unfinished"] = trials.unfinished;
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace fftarena::nufft
