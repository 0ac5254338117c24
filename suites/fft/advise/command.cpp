#include "suites/fft/advise/command.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/memory.hpp>
#include <fftarena/phases.hpp>

#include "suites/fft/advise/padding.hpp"
#include "suites/fft/advise/printing.hpp"
#include "suites/fft/syntax.hpp"
#include "suites/fft/workload.hpp"

namespace fftarena::fft {
namespace {

/// The exact problem, then the padded ones that fit the machine.
std::vector<Problem> problems_to_try(const std::string& text, Precision precision, Size sizes) {
  if (text.find_first_of(":.") != std::string::npos) {
    throw UsageError("it takes one shape, with neither strides nor a range");
  }
  Syntax syntax = parse_syntax(text);
  std::vector<Problem> problems{make_problem(syntax, precision)};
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
    problems.push_back(make_problem(syntax, precision));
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

/// Every variant gets the exact size and one padded size. After that the turn goes to whichever has
/// had the least time, so that one slow planner does not use up the others' sizes.
Trials try_out(const std::vector<Problem>& problems, double time_limit, Referee& referee) {
  static constexpr std::size_t assured = 2;
  Trials trials{.precision = problems.front().precision,
                .exact_case = to_string(problems.front()),
                .options = {}};
  std::vector<Contender> contenders;
  for (const std::string& variant : referee.variants()) {
    contenders.push_back({variant});
  }
  for (const Stopwatch watch; !contenders.empty();) {
    const auto turn = std::ranges::min_element(contenders, {}, [](const Contender& contender) {
      return std::pair(std::min(contender.next, assured), contender.seconds_spent);
    });
    const bool late = turn->next >= assured && watch.seconds() + turn->longest_turn > time_limit;
    if (late || turn->next == problems.size()) {
      trials.skipped += static_cast<Size>(problems.size() - turn->next);
      contenders.erase(turn);
      continue;
    }
    const Problem& problem = problems[turn->next];
    const Stopwatch turn_watch;
    trials.options.push_back({referee.measure(to_string(problem), problem.precision, turn->variant),
                              problem.lengths(), turn->next > 0});
    ++turn->next;
    turn->seconds_spent += turn_watch.seconds();
    turn->longest_turn = std::max(turn->longest_turn, turn_watch.seconds());
  }
  return trials;
}

std::string run(const CommandCall& call, Referee& referee) {
  std::vector<std::vector<Problem>> problems;
  for (const Precision precision : {Precision::f32, Precision::f64, Precision::exact}) {
    if (call.precisions.empty() ? precision != Precision::f32
                                : std::ranges::count(call.precisions, precision) == 0) {
      continue;
    }
    try {
      problems.push_back(
          problems_to_try(call.argument, precision, call.options.number("sizes", 0)));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("cannot advise on '{}': {}", call.argument, error.what()));
    }
  }
  const double time_limit = static_cast<double>(call.options.number("time-limit", 0)) /
                            static_cast<double>(problems.size());
  std::vector<Trials> all;
  all.reserve(problems.size());
  for (const auto& some : problems) {
    all.push_back(try_out(some, time_limit, referee));
  }
  return call.as_json ? advice_json(all) : advice_text(all);
}

}  // namespace

Command advise_command() {
  return {.name = "advise",
          .description = "The fastest variant and padded size for an FFT, measured",
          .argument = "shape",
          .argument_help = "Such as 1009x1009 or 'r1009*64'",
          .options = {{.name = "sizes",
                       .default_value = "6",
                       .description = "The most padded sizes to try",
                       .maximum = 12},
                      {.name = "time-limit",
                       .default_value = "20",
                       .description = "Seconds; each variant gets two sizes however long they take",
                       .maximum = 1'000'000}},
          .default_variants = "*,fftw[effort=estimate]",
          .run = run};
}

}  // namespace fftarena::fft
