#include "harness/run/race.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <random>
#include <ranges>

#include <fmt/format.h>

#include <fftarena/phases.hpp>

#include "harness/core/host_load.hpp"
#include "harness/run/race_verdict.hpp"
#include "harness/run/worker.hpp"

namespace fftarena {
namespace {

constexpr double host_threshold_percent = 5;
constexpr double device_threshold_percent = 2;

/// Unless the user sets a budget, an open race goes on until it has had both.
constexpr double usual_seconds = 3;
constexpr int usual_restarts = 15;

/// A restart times pairs for nearly as long as it took to start, within these.
constexpr double min_pairing_seconds = 0.12;
constexpr double max_pairing_seconds = 0.5;

/// About as long as a leg's samples take. It is shorter than a busy host's time slice.
constexpr double leg_seconds = 2e-3;
constexpr int max_samples_in_a_leg = 50;
/// The other build has had the caches, which matters little to a sample that costs more.
constexpr double max_warm_up_seconds = 30e-3;
/// A serial sample that costs less is seldom interrupted, and measuring waits would slow it.
constexpr double min_cost_to_measure_waiting = 500e-6;

/// Thrown once a build has failed.
struct BuildFailed {};

/// One build in a fresh worker, which is suspended except while it serves a request. If it fails,
/// its record goes into `failures`, under its label, at once.
class RaceWorker {
 public:
  RaceWorker(CaseTask task, const Entry& entry, double timeout, Race::Failures& failures)
      : task_(std::move(task)),
        worker_(entry.environment, timeout, entry.module),
        failures_(failures) {
    task_.entries = {entry};
    task_.audit = false;
    task_.run.is_restart = true;
    traits_ =
        decode<BuildTraits>(ask({{"request", "enter"}, {"task", encode(task_)}}).at("traits"));
  }
  RaceWorker(const RaceWorker&) = delete;
  RaceWorker& operator=(const RaceWorker&) = delete;
  ~RaceWorker() { worker_.resume(); }

  [[nodiscard]] const BuildTraits& traits() const { return traits_; }

  Leg run(const LegShape& shape) {
    return decode<Leg>(ask({{"request", "leg"}, {"shape", encode(shape)}}).at("leg"));
  }

  /// Returns what disturbed its device, if anything.
  std::string leave() { return plain_text(ask({{"request", "leave"}}).at("disturbance")); }

 private:
  /// Throws BuildFailed, or Trouble.
  Json ask(const Json& request) {
    const Entry& entry = task_.entries.front();
    std::optional<Record> record;
    const auto listen = [&](const Json& event) {
      if (event.at("event") == "record") {
        record = record_in(event);
      } else if (event.at("event") == "fault") {
        // It stands even if the worker is lost, or the other build ends the restart.
        failures_[entry.label] = record_in(event);
      }
    };
    Json reply;
    worker_.resume();
    try {
      reply = worker_.request(request, "starting", listen);
    } catch (const WorkerLost& lost) {
      const bool is_own = lost.entry != no_entry && lost.status != Status::unjudged;
      record = record.value_or(
          new_record(task_, entry, {is_own ? lost.status : Status::failed, lost.what()}));
    }
    if (!record) {
      worker_.suspend();
      return reply;
    }
    // It has passed alone, and the other build may have taken the memory that it had then.
    const auto [status, reason] = record->outcome();
    if (status == Status::unsupported || status == Status::failed ||
        reason.starts_with(describe_ending(SIGKILL))) {
      throw Trouble(fmt::format("{} beside the other build: {}", entry.label, reason));
    }
    if (status == Status::wrong || !failures_.contains(entry.label)) {
      failures_[entry.label] = *record;
    }
    throw BuildFailed();
  }

  CaseTask task_;
  Worker worker_;
  Race::Failures& failures_;
  BuildTraits traits_;
};

LegShape leg_shape(const BuildTraits& a, const BuildTraits& b, int restart) {
  const double cost = std::max(a.sample_cost, b.sample_cost);
  const bool is_serial = a.is_serial && b.is_serial;
  const std::vector<int> cores = usable_cores();
  return {
      .warm_ups = cost < max_warm_up_seconds ? 1 : 0,
      .samples = static_cast<int>(std::clamp<double>(leg_seconds / cost, 1, max_samples_in_a_leg)),
      .measures_waiting = is_serial ? cost > min_cost_to_measure_waiting
                                    : !a.is_timed_by_device || !b.is_timed_by_device,
      // Cores differ in speed from moment to moment.
      .core = is_serial ? cores.at(restart / 2 % cores.size()) : -1};
}

/// Empty if `lets_threads_sleep`, and a build has threads whose time that could change.
std::optional<Restart> restart(CaseTask task, double timeout, int number, bool lets_threads_sleep,
                               Race::Failures& failures) {
  const Stopwatch watch;
  if (lets_threads_sleep) {
    let_threads_sleep(task);
  }
  // Which one starts first decides where its memory lies.
  const int first = number % 2;
  RaceWorker earlier(task, task.entries.at(first), timeout, failures);
  RaceWorker later(task, task.entries.at(1 - first), timeout, failures);
  RaceWorker& base = first == 0 ? earlier : later;
  RaceWorker& next = first == 0 ? later : earlier;
  const bool counts =
      !lets_threads_sleep || !(base.traits().has_threads || next.traits().has_threads);
  const double seconds =
      std::clamp(0.75 * watch.seconds(), min_pairing_seconds, max_pairing_seconds);

  Restart result;
  result.is_timed_by_device = base.traits().is_timed_by_device && next.traits().is_timed_by_device;
  const LegShape shape = leg_shape(base.traits(), next.traits(), number);
  std::mt19937_64 coin(task.run.seed + number);
  const auto wants_more = [&](double spent) {
    return spent < seconds || (result.pairs.size() < 3 && spent < max_pairing_seconds);
  };
  for (const Stopwatch pairing; counts && wants_more(pairing.seconds());) {
    const bool base_leads = coin() % 2 == 0;
    const Leg lead = (base_leads ? base : next).run(shape);
    const Leg follow = (base_leads ? next : base).run(shape);
    result.pairs.push_back({(base_leads ? lead : follow).seconds,
                            (base_leads ? follow : lead).seconds,
                            lead.is_disturbed || follow.is_disturbed});
  }
  result.trouble = std::max(next.leave(), base.leave());
  return counts ? std::optional(result) : std::nullopt;
}

/// The restarts of one pair of builds.
class Series {
 public:
  Series(CaseTask task, const RaceOptions& options, double timeout, std::size_t races,
         Race::Failures& failures)
      : task_(std::move(task)), timeout_(timeout), failures_(failures) {
    const Restart first = next_restart(0);
    const double percent = options.min_slowdown_percent.value_or(
        first.is_timed_by_device ? device_threshold_percent : host_threshold_percent);
    tally_ = RaceTally(1 + percent / 100, races);
    tally_.add(first);
  }

  /// Restarts for as long as the verdict is open, and `goes_on`.
  const RaceTally& run(const std::function<bool(const RaceTally&)>& goes_on) {
    while (tally_.verdict() == "inconclusive" && goes_on(tally_)) {
      tally_.add(next_restart(tally_.restarts()));
    }
    return tally_;
  }

 private:
  /// Takes the restart again if a build's only fault needs confirming.
  Restart next_restart(int number) {
    try {
      return try_restart(number);
    } catch (const BuildFailed&) {
      if (!std::ranges::all_of(std::views::values(failures_), &Record::needs_confirming)) {
        throw;
      }
    }
    failures_.clear();
    return try_restart(number);
  }

  Restart try_restart(int number) {
    while (true) {
      const LoadWatch load;
      if (auto found = restart(task_, timeout_, number, lets_threads_sleep_, failures_)) {
        found->is_otherwise_idle = load.is_otherwise_idle();
        return *found;
      }
      lets_threads_sleep_ = false;
    }
  }

  CaseTask task_;
  double timeout_;
  Race::Failures& failures_;
  bool lets_threads_sleep_ = true;
  RaceTally tally_{1, 1};
};

}  // namespace

void let_threads_sleep(CaseTask& task) {
  for (Entry& entry : task.entries) {
    if (std::getenv("OMP_WAIT_POLICY") == nullptr) {
      entry.environment.try_emplace("OMP_WAIT_POLICY", "passive");
    }
  }
}

RaceResult Race::race_pair(const CaseTask& task, Failures& failures) const {
  const Stopwatch watch;
  const auto has_budget = [&](const RaceTally& tally) {
    return tally.restarts() < RaceTally::min_restarts ||
           (!options_.seconds && !tally.is_too_noisy() && tally.restarts() < usual_restarts) ||
           watch.seconds() < options_.seconds.value_or(usual_seconds);
  };
  const std::string& against = task.entries.front().label;
  Series series(task, options_, timeout_, races_, failures);
  const auto is_worth_going_on = [&](const RaceTally& tally) {
    return has_budget(tally) && (tally.restarts() < 2 || !tally.is_too_noisy());
  };
  // Threads cannot be timed while others take their cores, but one thread can. It may show a
  // slowdown, though never that there is none.
  if (const RaceTally& so_far = series.run(is_worth_going_on);
      so_far.is_too_noisy() && !so_far.has_met_trouble() && task.run.threads > 1) {
    CaseTask serial = task;
    serial.run.threads = 1;
    Series on_one_thread(serial, options_, timeout_, races_, failures);
    if (const RaceTally& tally = on_one_thread.run(has_budget); tally.verdict() == "slower") {
      RaceResult race = tally.result(against);
      race.reason = "on one thread, since other processes kept more threads waiting";
      return race;
    }
  }
  return series.run(has_budget).result(against);
}

void Race::run(const CaseTask& task, std::vector<Record>& records) const {
  const auto right_record = [&](const std::string& label) -> Record* {
    const auto found = std::ranges::find_if(records, [&](const Record& record) {
      return record.key.variant == label && record.execute();
    });
    return found != records.end() ? &*found : nullptr;
  };
  for (const Entry& next : task.entries) {
    const auto name = without_build(next.label, new_build);
    const auto base = std::ranges::find_if(task.entries, [&](const Entry& entry) {
      return name && without_build(entry.label, base_build) == name;
    });
    Record* record = right_record(next.label);
    if (base == task.entries.end() || record == nullptr || record->times.race ||
        right_record(base->label) == nullptr) {
      continue;
    }
    CaseTask pair = task;
    pair.entries = {*base, next};
    Failures failures;
    std::string trouble;
    try {
      record->times.race = race_pair(pair, failures);
    } catch (const BuildFailed&) {
      trouble = "a build failed";
    } catch (const Trouble& error) {
      trouble = error.what();
    }
    for (auto& [label, failure] : failures) {
      failure.reason.insert(0, restart_opening);
      *right_record(label) = std::move(failure);
    }
    if (!trouble.empty() && failures.empty()) {
      complain_(fmt::format("could not race {} {} {}: {}", task.suite, task.key, task.precision,
                            trouble));
    }
  }
}

}  // namespace fftarena
