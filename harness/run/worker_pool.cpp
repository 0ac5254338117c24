#include "harness/run/worker_pool.hpp"

#include <algorithm>
#include <set>

namespace fftarena {
namespace {

/// Bounds the cost of a replay, and the length of the command that repeats it.
constexpr std::size_t max_history = 64;

/// Some libraries keep every kernel that they have compiled, so a sweep would grow without bound.
constexpr Size max_growth = 256 * mebibyte;

}  // namespace

WorkerPool::PooledWorker& WorkerPool::worker_for(const Entry& entry) {
  auto& pooled = workers_[needs(entry)];
  if (!pooled) {
    // NOLINTNEXTLINE(modernize-make-unique): a Worker cannot move, so it is built in place
    pooled.reset(new PooledWorker{Worker(entry.environment, timeout_, entry.module), {}, {}});
  }
  return *pooled;
}

std::map<std::string, Numbers> WorkerPool::measure_ceilings(const CaseTask& task) {
  try {
    const Json reply = worker_for(task.entries.front())
                           .worker.request({{"request", "ceilings"}, {"task", encode(task)}},
                                           "measuring the ceilings");
    return reply.at("ceilings").get<std::map<std::string, Numbers>>();
  } catch (const WorkerLost&) {
    retire(task.entries.front());
    throw;
  }
}

/// What has become of each entry of one task in one worker.
class WorkerPool::EventTracker {
 public:
  EventTracker(const CaseTask& task, PooledWorker& pooled, const Report& report)
      : task_(task), worker_(pooled), report_(report) {}

  void hear(const Json& event) {
    const int index = event.at("entry");
    if (event.at("event") == "record") {
      settle(index, record_in(event));
    } else if (event.at("event") == "fault") {
      faults_[index] = record_in(event);
      probing_.erase(index);
    } else if (event.at("event") == "probe" && event.at("name").is_null()) {
      probing_.erase(index);
    } else if (event.at("event") == "probe") {
      probing_[index] = event;
    } else if (event.at("activity") == planning) {
      planned_.insert(index);
      worker_.histories.try_emplace({task_.suite, task_.entries.at(index).label});
    }
  }

  void lose(const WorkerLost& lost) {
    for (int index = 0; index < std::ssize(task_.entries); ++index) {
      if (settled_.contains(index) || probing_.contains(index)) {
        continue;
      }
      if (faults_.contains(index)) {
        settle(index, faults_.at(index));
      } else if (lost.entry == no_entry || lost.entry == index) {
        const Status status = lost.entry == no_entry ? Status::unjudged : lost.status;
        settle(index, new_record(task_, task_.entries[index], {status, lost.what()}));
      } else {
        leftovers_.unfinished.push_back(task_.entries[index]);
      }
    }
  }

  [[nodiscard]] Leftovers& leftovers() { return leftovers_; }
  /// The probe event of an entry that has met one and has no record yet.
  [[nodiscard]] const std::map<int, Json>& probing() const { return probing_; }

 private:
  [[nodiscard]] std::map<std::string, History> histories() const {
    std::map<std::string, History> by_label;
    for (const auto& [variant, history] : worker_.histories) {
      if (variant.first == task_.suite) {
        by_label[variant.second] = history;
      }
    }
    return by_label;
  }

  void settle(int index, Record record) {
    const Entry& entry = task_.entries.at(index);
    settled_.insert(index);
    probing_.erase(index);
    const auto own = worker_.histories.find({task_.suite, entry.label});
    const bool has_run = own != worker_.histories.end();
    if (record.is_failure()) {
      leftovers_.failures.push_back({.entry = entry,
                                     .record = std::move(record),
                                     .alone = worker_.histories.size() == (has_run ? 1U : 0U),
                                     .histories = histories()});
      return;
    }
    report_(std::move(record));
    if (planned_.contains(index)) {
      own->second.push_back({task_.spelling, task_.precision});
      if (own->second.size() > max_history) {
        own->second.erase(own->second.begin());
      }
    }
  }

  const CaseTask& task_;
  PooledWorker& worker_;
  const Report& report_;
  Leftovers leftovers_;
  std::set<int> settled_;
  std::set<int> planned_;
  std::map<int, Json> probing_;
  /// The records of `fault` events, which are stored if the worker is lost.
  std::map<int, Record> faults_;
};

WorkerPool::Leftovers WorkerPool::run_once(const CaseTask& task, const Report& report) {
  PooledWorker& current = worker_for(task.entries.front());
  EventTracker tracker(task, current, report);
  Leftovers& leftovers = tracker.leftovers();
  try {
    const Json reply =
        current.worker.request({{"request", "task"}, {"task", encode(task)}}, "starting",
                               [&](const Json& event) { tracker.hear(event); });
    const Size resident = reply.at("resident_bytes");
    current.fresh_bytes = current.fresh_bytes.value_or(resident);
    if (!leftovers.failures.empty() || resident > *current.fresh_bytes + max_growth) {
      retire(task.entries.front());
    }
  } catch (const WorkerLost& lost) {
    tracker.lose(lost);
    retire(task.entries.front());
    for (const auto& [index, probe] : tracker.probing()) {
      std::ranges::move(run_unprobed(task, task.entries[index], probe, lost, report).failures,
                        std::back_inserter(leftovers.failures));
    }
  }
  return std::move(leftovers);
}

WorkerPool::Leftovers WorkerPool::run_unprobed(CaseTask task, const Entry& entry, const Json& probe,
                                               const WorkerLost& lost, const Report& report) {
  task.entries = {entry};
  task.run.probe = false;
  const Status status = lost.status == Status::unjudged ? Status::failed : lost.status;
  return run_once(task, [&](Record record) {
    record.observations[probe.at("name").get<std::string>()] = {to_string(status), lost.what(),
                                                                probe.contains("flaw")};
    report(std::move(record));
  });
}

}  // namespace fftarena
