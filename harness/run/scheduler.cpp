#include "harness/run/scheduler.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace fftarena {
namespace {

/// A slow variant gets only as many of the `race_executions` as fit in this time.
constexpr double race_seconds = 10;

/// A single failure beside a suspect could be a rare race condition in the victim itself.
constexpr int showings_beside_culprit = 2;

WorkerPool::History history_of(const WorkerPool::Failure& failure, const std::string& label) {
  const auto found = failure.histories.find(label);
  return found != failure.histories.end() ? found->second : WorkerPool::History();
}

}  // namespace

Record Scheduler::run_afresh(const CaseTask& task, const WorkerPool::History& earlier) {
  workers_.retire(task.entries.front());
  CaseTask replay = task;
  replay.entries = {task.entries.front()};
  replay.run.timed = false;
  replay.run.save_output = false;
  replay.run.executions = 0;
  for (const auto& [spelling, precision] : earlier) {
    replay.key = spelling;
    replay.spelling = spelling;
    replay.precision = precision;
    workers_.run_once(replay, [](const Record&) {});
  }
  const Entry& last = task.entries.back();
  Record result =
      new_record(task, last, {Status::unjudged, "another variant took its worker down"});
  const auto keep = [&](Record record) {
    if (record.key.variant == last.label) {
      result = std::move(record);
    }
  };
  for (Failure& failure : workers_.run_once(task, keep).failures) {
    keep(std::move(failure.record));
  }
  return result;
}

std::optional<std::string> Scheduler::find_culprit(CaseTask task, const Failure& failure) {
  task.run.save_output = false;
  task.run.executions = 0;
  std::optional<std::string> culprit;
  for (const Entry& suspect : std::vector(task.entries)) {
    if (culprit || suspect.label == failure.entry.label ||
        WorkerPool::needs(suspect) != WorkerPool::needs(failure.entry)) {
      continue;
    }
    task.entries = {suspect, failure.entry};
    int showings = 0;
    while (showings < showings_beside_culprit &&
           run_afresh(task, history_of(failure, suspect.label)).status == Status::wrong) {
      ++showings;
    }
    culprit = showings == showings_beside_culprit ? std::optional(suspect.label) : std::nullopt;
  }
  workers_.retire(failure.entry);
  return culprit;
}

Record Scheduler::investigate(const CaseTask& task, const Failure& first) {
  CaseTask alone = task;
  alone.entries = {first.entry};
  if (first.record.status == Status::unjudged) {
    return run_afresh(alone, {});
  }
  if (task.run.executions < race_executions) {
    alone.run.executions = race_executions;
    alone.run.executions_budget = race_seconds;
  }
  Record record = run_afresh(alone, {});
  if (record.status == Status::unjudged) {
    return first.record;
  }
  std::vector attempts{first.record.outcome(), record.outcome()};
  if (const auto earlier = history_of(first, first.entry.label);
      !record.is_failure() && !earlier.empty()) {
    if (Record later = run_afresh(alone, earlier); later.status != Status::unjudged) {
      record = std::move(later);
      attempts.push_back(record.outcome());
    }
    if (record.is_failure()) {
      record.reason += " (only after its earlier cases in the same process)";
      record.after = earlier;
    }
  }
  // Plans that crowd each other out of memory fail or crash, and no one is to blame for that. But a
  // wrong answer is always someone's, unless it rests on the clock alone.
  if (!record.is_failure() && !first.record.needs_confirming() &&
      (first.alone || first.record.status == Status::wrong)) {
    if (const auto culprit = first.alone ? std::nullopt : find_culprit(task, first)) {
      record.culprit = *culprit;
      record.after = history_of(first, *culprit);
    } else {
      const Size passed = record.executions.value_or(0);
      record = first.record;
      record.reason +=
          fmt::format(" (in the first attempt only; it then passed {} executions alone{})", passed,
                      first.alone ? "" : ", and no neighbour made it fail");
      // A later attempt has overwritten the files.
      record.output.clear();
      record.artifacts.clear();
    }
  }
  record.attempts = std::move(attempts);
  return record;
}

void Scheduler::run(const CaseTask& task, const Report& report, const Complain& complain) {
  std::map<WorkerPool::Needs, std::vector<Entry>> groups;
  for (const Entry& entry : task.entries) {
    groups[WorkerPool::needs(entry)].push_back(entry);
  }
  // By label.
  std::map<std::string, Record> reported;
  const auto keep = [&](Record record) {
    if (record.status == Status::unjudged) {
      complain(fmt::format("could not judge {}: {}", record.key.text(), record.reason));
      return;
    }
    reported[record.key.variant] = record;
    report(std::move(record));
  };

  std::vector<Record> victims;
  CaseTask part = task;
  for (auto& [shared, entries] : groups) {
    for (part.entries = std::move(entries); !part.entries.empty();) {
      WorkerPool::Leftovers leftovers = workers_.run_once(part, keep);
      for (const Failure& failure : leftovers.failures) {
        if (Record record = investigate(task, failure); !record.culprit.empty()) {
          victims.push_back(std::move(record));
        } else {
          keep(std::move(record));
        }
      }
      part.entries = std::move(leftovers.unfinished);
    }
  }

  // A victim is cleared only once its culprit's record is a failure.
  for (Record& victim : victims) {
    const Entry& entry = *std::ranges::find(task.entries, victim.culprit, &Entry::label);
    Record record = reported.contains(entry.label) ? reported.at(entry.label)
                                                   : new_record(task, entry, {Status::ok});
    if (!record.is_failure()) {
      record.set_outcome(
          {Status::wrong, fmt::format("it damages {}, which is right alone, but after it: {}",
                                      victim.key.variant, victim.attempts.at(0).reason)});
      record.victim = victim.key.variant;
      record.after = victim.after.empty() ? record.after : victim.after;
      keep(std::move(record));
    }
    if (!reported.contains(victim.key.variant)) {
      keep(std::move(victim));
    }
  }
}

}  // namespace fftarena
