#include "harness/run/scheduler.hpp"

namespace fftarena {
namespace {

Json outcome(const Json& record) {
  return {{"status", record.at("status")}, {"reason", record.value("reason", Json())}};
}

}  // namespace

Scheduler::Seat& Scheduler::seat(const Strings& environment) {
  auto& seat = seats_[environment];
  if (!seat) {
    // NOLINTNEXTLINE(modernize-make-unique): a Worker cannot move, so it is built in place
    seat.reset(new Seat{Worker(environment, timeout_), {}});
  }
  return *seat;
}

std::map<std::string, Numbers> Scheduler::measure_ceilings(const Job& job) {
  try {
    const Json reply = seat({}).worker.request({{"request", "ceilings"}, {"job", encode(job)}},
                                               "measuring the ceilings");
    return reply.at("ceilings").get<std::map<std::string, Numbers>>();
  } catch (const WorkerLost&) {
    seats_.erase(Strings{});
    throw;
  }
}

Scheduler::Pass Scheduler::run_once(const Job& job, const Report& report) {
  const Strings& environment = job.entries.front().environment;
  Seat& current = seat(environment);
  Pass pass;
  std::set<int> settled;
  const auto settle = [&](int index, Json record) {
    const Entry& entry = job.entries.at(index);
    settled.insert(index);
    if (is_failure(record)) {
      pass.failures.push_back({entry, std::move(record), current.users == std::set{entry.label}});
    } else {
      report(entry, std::move(record));
    }
  };
  const auto listen = [&](const Json& event) {
    const int index = event.at("entry");
    if (event.at("event") == "record") {
      settle(index, event.at("record"));
    } else if (index != no_entry) {
      current.users.insert(job.entries.at(index).label);
    }
  };

  bool lost_worker = false;
  try {
    current.worker.request({{"request", "job"}, {"job", encode(job)}}, "starting", listen);
  } catch (const WorkerLost& lost) {
    lost_worker = true;
    for (int index = 0; index < std::ssize(job.entries); ++index) {
      const Entry& entry = job.entries[index];
      if (settled.contains(index)) {
        continue;
      }
      if (lost.entry() == no_entry) {
        settle(index, new_record(job, entry, "failed",
                                 std::string("the referee could not judge it: ") + lost.what()));
      } else if (lost.entry() == index) {
        settle(index, new_record(job, entry, lost.status(), lost.what()));
      } else {
        pass.unfinished.push_back(entry);
      }
    }
  }
  if (lost_worker || !pass.failures.empty()) {
    seats_.erase(environment);
  }
  return pass;
}

Json Scheduler::repeat(Job job, const Failure& first) {
  job.entries = {first.entry};
  seats_.erase(first.entry.environment);
  Json second;
  const Pass pass = run_once(job, [&](const Entry&, Json record) { second = std::move(record); });
  if (!pass.failures.empty()) {
    second = pass.failures.front().record;
  }
  Json record = second;
  if (first.alone && !is_failure(second)) {
    record = first.record;
    record["reason"] = record["reason"].get<std::string>() + " (in one of two attempts)";
    // The files are the second attempt's by now.
    record.erase("output");
    record["artifacts"] = Json::object();
  }
  record["attempts"] = {outcome(first.record), outcome(second)};
  return record;
}

void Scheduler::run(const Job& job, const Report& report) {
  std::map<Strings, std::vector<Entry>> groups;
  for (const Entry& entry : job.entries) {
    groups[entry.environment].push_back(entry);
  }
  Job part = job;
  for (auto& [environment, entries] : groups) {
    for (part.entries = std::move(entries); !part.entries.empty();) {
      Pass pass = run_once(part, report);
      for (const Failure& failure : pass.failures) {
        report(failure.entry, repeat(job, failure));
      }
      part.entries = std::move(pass.unfinished);
    }
  }
}

}  // namespace fftarena
