#include "suites/fft/advise/printing.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <fftarena/table.hpp>

namespace fftarena::fft {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* warning =
    "Padding changes the transform. The DFT of a zero-padded array samples the spectrum at other "
    "frequencies, and is not the original's DFT with more values added. It suits convolution, "
    "correlation and the display of a spectrum. The times leave out the copy into the larger "
    "array.";

std::string shape_text(const Option& option) {
  return fmt::format("{}", fmt::join(option.shape, "x"));
}

/// Right ones first, fastest first.
std::vector<Option> ranked(std::vector<Option> options) {
  std::ranges::stable_sort(options, {}, [](const Option& option) {
    return option.is_right() ? option.measurement.seconds.at("execute") : HUGE_VAL;
  });
  return options;
}

std::string table_text(const Trials& trials) {
  Table table({"size", "variant", "execute", "end to end", "planning"}, "<<>>>");
  const auto options = ranked(trials.options);
  for (const Option& option : options) {
    const Measurement& measured = option.measurement;
    const auto alike = [&](const Option& other) {
      return other.measurement.variant == measured.variant &&
             other.measurement.reason == measured.reason;
    };
    if (option.is_right()) {
      table.add({shape_text(option), measured.variant,
                 format_seconds(measured.seconds.at("execute")),
                 format_seconds(measured.seconds.at("end_to_end")),
                 format_seconds(option.setup_seconds())});
    } else if (&*std::ranges::find_if(options, alike) == &option) {
      const auto count = std::ranges::count_if(options, alike);
      table.add({count > 1 ? fmt::format("{} sizes", count) : shape_text(option), measured.variant,
                 measured.status + ": " + measured.reason});
    }
  }
  return table.text();
}

std::string choice_text(const Choice& choice) {
  return fmt::format("{} on {}, {}", shape_text(choice.option),
                     printable(choice.option.measurement.variant), format_seconds(choice.seconds));
}

std::string options_text(const std::vector<Option>& options) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names;
  for (const Option& option : options | std::views::take(most_named)) {
    names.push_back(fmt::format("{} on {}", shape_text(option), option.measurement.variant));
  }
  if (options.size() > most_named) {
    names.push_back(fmt::format("{} more", options.size() - most_named));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string undecided_text(const std::vector<Option>& doubtful) {
  return fmt::format(
      "undecided, since these times are unreliable: {}. Ask again on a quieter machine, or with "
      "fewer --threads.",
      options_text(doubtful));
}

std::string planning_text(const Choice& choice) {
  const double setup = choice.option.setup_seconds();
  const std::string cost = "Planning takes " + format_seconds(setup);
  if (!choice.repaid_after) {
    return cost + ", and is never repaid.";
  }
  if (*choice.repaid_after > 0) {
    return fmt::format("{}, and is repaid after {} executions.", cost, *choice.repaid_after);
  }
  const double executions = setup / choice.seconds;
  return fmt::format("{}, as long as {:.{}f} executions; it is never behind the quickest start.",
                     cost, executions, executions < 10 ? 1 : 0);
}

std::vector<Option> in_python(std::vector<Option> options) {
  std::erase_if(options, [](const Option& option) { return !option.is_python; });
  return options;
}

void add_python_lines(Table& lines, const Advice& advice) {
  if (!advice.exact && advice.undecided_exact.empty()) {
    return;
  }
  lines.add({"From Python:",
             advice.exact ? choice_text(*advice.exact) : undecided_text(advice.undecided_exact)});
  if (advice.exact && !advice.exact->ties.empty()) {
    lines.add({"", fmt::format("It is a tie with {}.", options_text(advice.exact->ties))});
  }
  if (advice.padded && advice.padding_pays()) {
    lines.add({"", fmt::format("With padding, {}.", choice_text(*advice.padded))});
  }
}

std::string verdict_text(const std::vector<Option>& options, const std::string& span) {
  const Advice advice = advise(options, span);
  const std::string no_choice = advice.undecided_exact.empty()
                                    ? "no variant is right on it"
                                    : undecided_text(advice.undecided_exact);
  Table lines({"Exact size:", advice.exact ? choice_text(*advice.exact) : no_choice}, "<<");
  const auto add_ties = [&](const Choice& choice) {
    if (!choice.ties.empty()) {
      lines.add({"", fmt::format("It is a tie with {}.", options_text(choice.ties))});
    }
  };
  if (advice.exact) {
    add_ties(*advice.exact);
    lines.add({"", planning_text(*advice.exact)});
  }
  if (advice.padded) {
    const auto gain = advice.gain();
    const std::string worth = !gain                   ? ""
                              : advice.padding_pays() ? fmt::format(": {:.2f} times as fast", *gain)
                                                      : ": no gain, so keep the exact size";
    lines.add({"With padding:", choice_text(*advice.padded) + worth});
    if (advice.padding_pays()) {
      add_ties(*advice.padded);
      lines.add({"", planning_text(*advice.padded)});
    }
  } else if (!advice.undecided_padded.empty()) {
    lines.add({"With padding:", undecided_text(advice.undecided_padded)});
  }
  if (advice.quickest_start) {
    lines.add({"Quickest start:", choice_text(*advice.quickest_start)});
    lines.add(
        {"",
         fmt::format("Planning takes {}. A choice has repaid its own once it catches up with this.",
                     format_seconds(advice.quickest_start->option.setup_seconds()))});
  }
  add_python_lines(lines, advise(in_python(options), span));
  return lines.text();
}

Json names_json(const std::vector<Option>& options) {
  Json names = Json::array();
  for (const Option& option : options) {
    names.push_back(
        {{"case", option.measurement.case_key}, {"variant", option.measurement.variant}});
  }
  return names;
}

Json choice_json(const std::optional<Choice>& choice) {
  if (!choice) {
    return nullptr;
  }
  const Option& option = choice->option;
  return {{"case", option.measurement.case_key},
          {"shape", option.shape},
          {"variant", option.measurement.variant},
          {"seconds", choice->seconds},
          {"planning_seconds", option.setup_seconds()},
          {"repaid_after", choice->repaid_after ? Json(*choice->repaid_after) : Json()},
          {"ties", names_json(choice->ties)}};
}

Json verdict_json(const Advice& advice) {
  const auto gain = advice.gain();
  return {{"exact", choice_json(advice.exact)},
          {"padded", choice_json(advice.padded)},
          {"quickest_start", choice_json(advice.quickest_start)},
          {"gain", gain ? Json(*gain) : Json()},
          {"padding_pays", advice.padding_pays()},
          {"undecided",
           {{"exact", names_json(advice.undecided_exact)},
            {"padded", names_json(advice.undecided_padded)}}}};
}

Json verdicts_json(const std::vector<Option>& options, const std::string& span) {
  Json verdicts = verdict_json(advise(options, span));
  verdicts["python"] = verdict_json(advise(in_python(options), span));
  return verdicts;
}

Json option_json(const Option& option) {
  const Measurement& measured = option.measurement;
  Json result = {{"case", measured.case_key},
                 {"shape", option.shape},
                 {"padded", option.is_padded},
                 {"variant", measured.variant},
                 {"status", measured.status}};
  if (option.is_right()) {
    result["seconds"] = measured.seconds;
    result["planning_seconds"] = option.setup_seconds();
  } else {
    result["reason"] = measured.reason;
  }
  return result;
}

}  // namespace

std::string advice_text(const std::vector<Trials>& all) {
  std::string text;
  for (const Trials& trials : all) {
    text += fmt::format("{} in {}\n\n{}\n", trials.exact_case, to_string(trials.precision),
                        table_text(trials));
    if (trials.skipped > 0) {
      const std::string untried = printable(fmt::format("{}", fmt::join(trials.untried, ", ")));
      text += fmt::format("{} measurements were left out{}; a higher --time-limit gets them.\n\n",
                          trials.skipped, untried.empty() ? "" : ", with all for " + untried);
    }
    const std::string at_rest = verdict_text(trials.options, "execute");
    const std::string from_host = verdict_text(trials.options, "end_to_end");
    text += at_rest == from_host ? at_rest + '\n'
                                 : fmt::format(
                                       "With the data already where the variant wants it\n{}\n"
                                       "From host memory to host memory\n{}\n",
                                       at_rest, from_host);
  }
  return text + wrapped(warning, std::min<std::size_t>(output_width(), 100));
}

std::string advice_json(const std::vector<Trials>& all) {
  Json result = {{"schema", 1}, {"note", warning}, {"advice", Json::array()}};
  for (const Trials& trials : all) {
    Json& advice = result["advice"].emplace_back(
        Json{{"case", trials.exact_case}, {"precision", to_string(trials.precision)}});
    advice.update(verdicts_json(trials.options, "execute"));
    advice["end_to_end"] = verdicts_json(trials.options, "end_to_end");
    advice["skipped"] = trials.skipped;
    advice["untried"] = trials.untried;
    advice["measurements"] = Json::array();
    for (const Option& option : ranked(trials.options)) {
      advice["measurements"].push_back(option_json(option));
    }
  }
  return result.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace fftarena::fft
