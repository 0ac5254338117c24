#include "harness/run/scheduler.hpp"

#include <algorithm>
#include <set>

namespace fftarena {
namespace {

/// Bounds the cost of a replay, and the length of the command that repeats it.
constexpr std::size_t longest_history = 64;

/// Some libraries keep every kernel that they have compiled, so a sweep would grow without bound.
constexpr Size most_growth = 256 * mebibyte;

Json outcome(const Json& record) {
  return {{"status", record.at("status")}, {"reason", record.value("reason", Json())}};
}

Json lost_record(const Job& job, const Entry& entry, const WorkerLost& lost) {
  return lost.entry() == no_entry
             ? new_record(job, entry, "failed",
                          std::string("the referee could not judge it: ") + lost.what())
             : new_record(job, entry, lost.status(), lost.what());
}

}  // namespace

Scheduler::Seat& Scheduler::seat(const Entry& entry) {
  auto& seat = seats_[needs(entry)];
  if (!seat) {
    // NOLINTNEXTLINE(modernize-make-unique): a Worker cannot move, so it is built in place
    seat.reset(new Seat{Worker(entry.environment, timeout_), {}, {}});
  }
  return *seat;
}

std::map<std::string, Numbers> Scheduler::measure_ceilings(const Job& job) {
  try {
    const Json reply = seat(job.entries.front())
                           .worker.request({{"request", "ceilings"}, {"job", encode(job)}},
                                           "measuring the ceilings");
    return reply.at("ceilings").get<std::map<std::string, Numbers>>();
  } catch (const WorkerLost&) {
    seats_.erase(needs(job.entries.front()));
    throw;
  }
}

/// What has become of each entry of one job in one worker.
class Scheduler::Ledger {
 public:
  Ledger(const Job& job, Seat& seat, const Report& report)
      : job_(job), seat_(seat), report_(report) {}

  void hear(const Json& event) {
    const int index = event.at("entry");
    if (event.at("event") == "record") {
      settle(index, event.at("record"));
    } else if (event.at("event") == "probe") {
      probing_[index] = event.at("name");
    } else if (event.at("activity") == planning) {
      planned_.insert(index);
      seat_.histories.try_emplace({job_.suite, job_.entries.at(index).label});
    }
  }

  void lose(const WorkerLost& lost) {
    for (int index = 0; index < std::ssize(job_.entries); ++index) {
      if (settled_.contains(index) || probing_.contains(index)) {
        continue;
      }
      if (lost.entry() == no_entry || lost.entry() == index) {
        settle(index, lost_record(job_, job_.entries[index], lost));
      } else {
        pass_.unfinished.push_back(job_.entries[index]);
      }
    }
  }

  [[nodiscard]] Pass& pass() { return pass_; }
  /// The name of its probe, for an entry that has met one and has no record yet.
  [[nodiscard]] const std::map<int, std::string>& probing() const { return probing_; }

 private:
  void settle(int index, Json record) {
    const Entry& entry = job_.entries.at(index);
    settled_.insert(index);
    probing_.erase(index);
    const auto own = seat_.histories.find({job_.suite, entry.label});
    const bool has_run = own != seat_.histories.end();
    if (is_failure(record)) {
      pass_.failures.push_back({.entry = entry,
                                .record = std::move(record),
                                .alone = seat_.histories.size() == (has_run ? 1U : 0U),
                                .earlier = has_run ? own->second : History()});
      return;
    }
    report_(std::move(record));
    if (planned_.contains(index)) {
      own->second.push_back({job_.key, job_.precision});
      if (own->second.size() > longest_history) {
        own->second.pop_front();
      }
    }
  }

  const Job& job_;
  Seat& seat_;
  const Report& report_;
  Pass pass_;
  std::set<int> settled_;
  std::set<int> planned_;
  std::map<int, std::string> probing_;
};

Scheduler::Pass Scheduler::run_once(const Job& job, const Report& report) {
  Seat& current = seat(job.entries.front());
  Ledger ledger(job, current, report);
  Pass& pass = ledger.pass();
  try {
    const Json reply =
        current.worker.request({{"request", "job"}, {"job", encode(job)}}, "starting",
                               [&](const Json& event) { ledger.hear(event); });
    const Size resident = reply.at("resident_bytes");
    current.fresh_bytes = current.fresh_bytes.value_or(resident);
    if (!pass.failures.empty() || resident > *current.fresh_bytes + most_growth) {
      seats_.erase(needs(job.entries.front()));
    }
  } catch (const WorkerLost& lost) {
    ledger.lose(lost);
    seats_.erase(needs(job.entries.front()));
    for (const auto& [index, name] : ledger.probing()) {
      const Json seen = {{name, {{"outcome", lost.status()}, {"reason", lost.what()}}}};
      std::ranges::move(run_unprobed(job, job.entries[index], seen, report).failures,
                        std::back_inserter(pass.failures));
    }
  }
  return std::move(pass);
}

Scheduler::Pass Scheduler::run_unprobed(Job job, const Entry& entry, const Json& observations,
                                        const Report& report) {
  job.entries = {entry};
  job.run.probe = false;
  return run_once(job, [&](Json record) {
    record["observations"] = observations;
    report(std::move(record));
  });
}

Json Scheduler::run_afresh(const Job& job, const History& earlier) {
  seats_.erase(needs(job.entries.front()));
  Job replay = job;
  replay.run.timed = false;
  replay.run.save_output = false;
  for (const auto& [key, precision] : earlier) {
    replay.key = key;
    replay.precision = precision;
    run_once(replay, [](const Json&) {});
  }
  Json result;
  const Pass pass = run_once(job, [&](Json record) { result = std::move(record); });
  return pass.failures.empty() ? result : pass.failures.front().record;
}

Json Scheduler::repeat(Job job, const Failure& first) {
  job.entries = {first.entry};
  Json record = run_afresh(job, {});
  Json attempts = {outcome(first.record), outcome(record)};
  const auto remark = [&](const char* text) { record["reason"].get_ref<std::string&>() += text; };
  if (!is_failure(record) && !first.earlier.empty()) {
    record = run_afresh(job, first.earlier);
    attempts.push_back(outcome(record));
    if (is_failure(record)) {
      remark(" (only after its earlier cases in the same process)");
      for (const auto& [key, precision] : first.earlier) {
        record["after"].push_back({{"case", key}, {"precision", precision}});
      }
    }
  }
  if (!is_failure(record) && first.alone) {
    record = first.record;
    remark(" (in the first attempt only)");
    // The files are a later attempt's by now.
    record.erase("output");
    record["artifacts"] = Json::object();
  }
  record["attempts"] = std::move(attempts);
  return record;
}

void Scheduler::run(const Job& job, const Report& report) {
  std::map<Needs, std::vector<Entry>> groups;
  for (const Entry& entry : job.entries) {
    groups[needs(entry)].push_back(entry);
  }
  Job part = job;
  for (auto& [shared, entries] : groups) {
    for (part.entries = std::move(entries); !part.entries.empty();) {
      Pass pass = run_once(part, report);
      for (const Failure& failure : pass.failures) {
        report(repeat(job, failure));
      }
      part.entries = std::move(pass.unfinished);
    }
  }
}

}  // namespace fftarena
