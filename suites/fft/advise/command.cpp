#include "suites/fft/advise/command.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/memory.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/phases.hpp>
#include <fftarena/text.hpp>

#include "suites/fft/advise/padding.hpp"
#include "suites/fft/advise/printing.hpp"
#include "suites/fft/syntax.hpp"
#include "suites/fft/workload.hpp"

namespace fftarena::fft {
namespace {

/// The exact problem, then the padded ones that fit the machine.
std::vector<Problem> problems_to_try(const std::string& text, Precision precision, Size sizes) {
  if (trim(text).empty() || text.find(':') != std::string::npos ||
      text.find("..") != std::string::npos) {
    throw UsageError("it takes one shape, such as 1009x1009, with neither strides nor a range");
  }
  Syntax syntax = parse_syntax(text);
  if (!syntax.chosen_axes.empty()) {
    throw UsageError("it takes the transform's own shape and a batch, such as 1009*64, not axes=");
  }
  std::vector<Problem> problems{make_scenario(syntax, precision).problem};
  const auto fits = [](const Problem& problem) {
    return host_bytes_needed(problem, usual_method(problem)) <= total_host_bytes();
  };
  if (!fits(problems.front())) {
    throw UsageError("it cannot fit this machine's " + format_bytes(total_host_bytes()));
  }
  for (const auto& shape : padded_shapes(problems.front(), sizes)) {
    for (std::size_t i = 0; i < shape.size(); ++i) {
      syntax.axes[i].length = shape[i];
    }
    problems.push_back(make_scenario(syntax, precision).problem);
  }
  std::erase_if(problems, [&](const Problem& problem) { return !fits(problem); });
  return problems;
}

/// A variant's way through the problems.
struct Contender {
  std::string variant;
  std::size_t next = 0;
  double seconds_spent = 0;
  double longest_turn = 0;
};

/// The variants go through the exact size and the first padded one in their order. After that the
/// turn goes to whichever has had the least time, so one slow planner does not use up the others'.
std::pair<bool, double> rank(const Contender& contender) {
  return contender.next < 2 ? std::pair(false, 0.0) : std::pair(true, contender.seconds_spent);
}

/// A turn is left out if it would likely end past the time limit, unless there is no right answer
/// of its kind, exact or padded, yet.
Trials try_out(const std::vector<Problem>& problems, double time_limit, Referee& referee) {
  const Precision precision = problems.front().precision;
  Trials trials{.precision = precision, .exact_case = to_string(problems.front())};
  std::vector<Contender> contenders;
  for (const std::string& variant : referee.variants()) {
    contenders.push_back({variant});
  }
  double longest_turn = 0;
  for (const Stopwatch watch; !contenders.empty();) {
    const auto turn = std::ranges::min_element(contenders, {}, rank);
    const bool padded = turn->next > 0;
    const bool answered = std::ranges::any_of(trials.options, [&](const Option& option) {
      return option.timing("execute") && option.is_padded == padded;
    });
    const double guess = turn->next < 2 ? longest_turn : turn->longest_turn;
    if (turn->next == problems.size() || (answered && watch.seconds() + guess > time_limit)) {
      trials.skipped += static_cast<Size>(problems.size() - turn->next);
      if (turn->next == 0) {
        trials.untried.push_back(turn->variant);
      }
      contenders.erase(turn);
      continue;
    }
    if (turn->next == 0) {
      referee.warm_up("3", precision, turn->variant);
    }
    const Problem& problem = problems[turn->next++];
    const Stopwatch turn_watch;
    trials.options.push_back(
        {referee.measure(to_string(problem), precision, turn->variant, time_limit / 10),
         problem.lengths(), padded, referee.is_python(turn->variant)});
    turn->seconds_spent += turn_watch.seconds();
    turn->longest_turn = std::max(turn->longest_turn, turn_watch.seconds());
    longest_turn = std::max(longest_turn, turn->longest_turn);
  }
  return trials;
}

std::string run(const CommandCall& call, Referee& referee) {
  std::vector<std::vector<Problem>> problems;
  for (const Precision precision :
       {Precision::f32, Precision::f64, Precision::exact, Precision::f16, Precision::bf16}) {
    if (call.precisions.empty() ? precision != Precision::f32
                                : std::ranges::count(call.precisions, precision) == 0) {
      continue;
    }
    try {
      problems.push_back(
          problems_to_try(call.argument, precision, call.options.number("sizes", 0)));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("cannot advise on '{}': {}{}", call.argument, error.what(),
                                   comma_hint(call.argument)));
    }
  }
  const Size in_python = std::ranges::count_if(
      referee.variants(), [&](const std::string& variant) { return referee.is_python(variant); });
  const double time_limit =
      static_cast<double>(call.options.number("time-limit", 24 + 6 * in_python)) /
      static_cast<double>(problems.size());
  std::vector<Trials> all;
  all.reserve(problems.size());
  for (const auto& some : problems) {
    all.push_back(try_out(some, time_limit, referee));
  }
  if (referee.variants().empty() && !call.as_json) {
    return "";
  }
  return call.as_json ? advice_json(all) : advice_text(all);
}

}  // namespace

Command advise_command() {
  return {
      .name = "advise",
      .description = "The fastest variant and padded size for an FFT, measured",
      .argument = "shape",
      .argument_help = "Such as 1009x1009 or 'r1009*64'",
      .options =
          {{.name = "sizes",
            .default_value = "6",
            .description = "The most padded sizes to try",
            .maximum = 12},
           {.name = "time-limit",
            .default_value = "auto",
            .description =
                "About how many seconds to take; auto is 24, and 6 more for each variant in Python",
            .choices = {"auto"},
            .maximum = 1'000'000}},
      .default_variants = "cufft,vkfft,fftw,fftw[effort=estimate],*",
      .run = run};
}

}  // namespace fftarena::fft
