#include "suites/nufft/advise/command.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <fftarena/notation.hpp>
#include <fftarena/phases.hpp>

#include "suites/nufft/advise/printing.hpp"
#include "suites/nufft/files.hpp"

namespace fftarena::nufft {
namespace {

/// As root mean squares: rounding a coordinate near pi moves it by 7e-8, and an axis of N modes has
/// frequencies of N / sqrt(12).
double f32_rounding(const Scenario& scenario) {
  double length = 0;
  for (const Size modes : scenario.problem.modes) {
    length = std::hypot(length, static_cast<double>(modes));
  }
  return scenario.units == Units::radians ? 0 : 2e-8 * length;
}

/// Checks the case, and completes the need. The default is the files' precision, or f32, unless the
/// error needs f64.
std::vector<Precision> precisions_to_try(const CommandCall& call, Need& need) try {
  // A range of tolerances has no notation of its own.
  const bool is_range = call.argument.find("..") != std::string::npos;
  const Notation notation = is_range ? Notation{} : parse_notation(call.argument);
  if (is_range || notation.tolerance) {
    throw UsageError("it takes no tol, which it chooses; give the error that you need as --error");
  }
  if (notation.type > Type::three) {
    throw UsageError("it takes types 1 to 3, since the others are defined by their tolerance");
  }
  const Files files(call.inputs,
                    notation.modes ? std::optional<int>(notation.modes->size()) : std::nullopt);
  Precision usual = need.error < 1e-6 ? Precision::f64 : files.precision().value_or(Precision::f32);
  const Scenario scenario = make_scenario(notation, files, usual);
  need.f32_rounding = files.points ? f32_rounding(scenario) : 0;
  if (need.f32_rounding >= need.error) {
    usual = Precision::f64;
  }
  return call.precisions.empty() ? std::vector{usual} : call.precisions;
} catch (const UsageError& error) {
  throw UsageError(fmt::format("cannot advise on '{}': {}", call.argument, error.what()));
}

/// A variant's search for its tolerance.
struct Search {
  std::string variant;
  Precision precision;
  std::vector<Option> tried = {};

  /// Whether it has ended in f32 with errors that are all too large.
  [[nodiscard]] bool needs_f64(const Need& need) const {
    return precision == Precision::f32 && !next_tolerance(tried, need) &&
           tried.front().measurement.error &&
           std::ranges::none_of(tried, [&](const Option& option) { return option.meets(need); });
  }
};

std::string run_advice(const CommandCall& call, Referee& referee) {
  Trials trials{{call.options.fraction("error", 1), call.options.number("executions", 1)}};
  if (!next_tolerance({}, trials.need)) {
    throw UsageError("--error takes a number above 0 and up to 0.1, such as 1e-4");
  }
  std::vector<Search> searches;
  for (const Precision precision : precisions_to_try(call, trials.need)) {
    for (const std::string& variant : referee.variants()) {
      searches.push_back({variant, precision});
    }
  }
  // They take turns, so that a time limit leaves each with its likeliest tolerances. The first turn
  // of each is taken however long that is.
  const auto time_limit = static_cast<double>(call.options.number("time-limit", 120));
  for (const Stopwatch watch; !searches.empty();) {
    std::vector<Search> going_on;
    for (Search& search : searches) {
      const bool has_had_turn = !search.tried.empty();
      if (has_had_turn && call.precisions.empty() && search.needs_f64(trials.need)) {
        search = {search.variant, Precision::f64};
      }
      const std::optional<double> tolerance = next_tolerance(search.tried, trials.need);
      if (tolerance && has_had_turn && watch.seconds() > time_limit) {
        trials.unfinished.push_back(search.variant);
      } else if (tolerance) {
        const std::string text =
            fmt::format("{},tol={}", call.argument, format_scientific(*tolerance));
        search.tried.push_back(
            {referee.measure(text, search.precision, search.variant, time_limit / 20),
             search.precision, *tolerance});
        trials.options.push_back(search.tried.back());
        going_on.push_back(std::move(search));
      }
    }
    searches = std::move(going_on);
  }
  if (call.as_json) {
    return advice_json(trials);
  }
  return trials.options.empty() ? "" : advice_text(trials);
}

}  // namespace

Command advise_command() {
  return {.name = "advise",
          .description = "the fastest variant and tolerance that reach an error on your points",
          .argument = "case",
          .argument_help = "such as modes=256x256,batch=8",
          .options = {{.name = "error",
                       .default_value = "1e-4",
                       .description = "The relative l2 error that you need",
                       .takes_fractions = true},
                      {.name = "executions",
                       .default_value = "1",
                       .description = "How many executions there are for each setpts",
                       .maximum = 1'000'000'000},
                      {.name = "time-limit",
                       .default_value = "auto",
                       .description = "About how many seconds to take; auto is 120",
                       .choices = {"auto"},
                       .maximum = 1'000'000}},
          // The textbook methods would take most of the time.
          .default_variants =
              "tiled,cufinufft-m1,cufinufft-m2,cufinufft-m3,cufinufft-m1[sort=off],"
              "cufinufft-m1[sigma=1.25],cufinufft-m2[sigma=1.25],cufinufft-m3[sigma=1.25],"
              "cpu,finufft,finufft[sigma=2,effort=measure,wait=passive],"
              "finufft[sigma=1.25,effort=measure,wait=passive],*,"
              "!nupts-driven-*,!subprob-*,!paul-*,!block-gather-*,!output-driven",
          .run = run_advice,
          .takes_inputs = true};
}

}  // namespace fftarena::nufft
