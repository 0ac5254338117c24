#include <algorithm>

#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/overwriting.hpp"
#include "harness/cli/recorder.hpp"

namespace fftarena {
namespace {

/// The pairs decide, so each record's own times need not take long.
constexpr double race_record_seconds = 0.03;

}  // namespace

ExitCode race_command(RunOptions options, Pages pages) {
  const RaceOptions race = options.race.value_or(RaceOptions());
  options.time_budget = race_record_seconds;
  pages.junit = std::exchange(options.junit, "");
  pages.out = options.out;
  FileUses uses;
  uses.add(options);
  uses.reads("--base", {race.base});
  uses.reads("--new", {race.next});
  pages.add_to(uses);
  uses.check();

  for (const auto& [build, file] : {std::pair(base_build, race.base), {new_build, race.next}}) {
    options.additions.plugins.push_back(
        fmt::format("{}={}", build, (std::filesystem::current_path() / file).string()));
  }
  Recorder recorder(options);
  if (!recorder.has_work_anywhere()) {
    Comparison nothing;
    nothing.is_race = true;
    nothing.base_name = race.base;
    nothing.next_name = race.next;
    pages.out.clear();
    return recorder.finish(publish(nothing, pages, options.quiet));
  }
  if (recorder.record() == nullptr) {
    return recorder.finish(ExitCode::success);
  }
  pages.out = recorder.store().folder();
  for (std::string* file : {&pages.markdown, &pages.junit, &pages.html}) {
    *file = recorder.own_document(*file);
  }
  Comparison comparison = compare_builds(pages.out, !options.timed, recorder.known_failures());
  comparison.base_name = race.base;
  comparison.next_name = race.next;
  const ExitCode verdict = publish(comparison, pages, options.quiet);
  print(fmt::format("Results: {}\n", recorder.store().results().string()));
  const auto is_judged = [](const std::optional<Record>& record) {
    return record && record->status != Status::unsupported;
  };
  return recorder.finish(verdict,
                         std::ranges::any_of(comparison.differences, [&](const Difference& one) {
                           return is_judged(one.base) || is_judged(one.next);
                         }));
}

}  // namespace fftarena
