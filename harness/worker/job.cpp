#include "harness/worker/job.hpp"

#include <algorithm>
#include <deque>

#include <fftarena/phases.hpp>

#include "harness/worker/lookup.hpp"
#include "harness/worker/trial.hpp"

namespace fftarena {
namespace {

class JobRunner {
 public:
  JobRunner(const Job& job, const Channel& parent) : job_(job), parent_(parent) {}

  void run() {
    announce(no_entry, "reading the case", false);
    const SuiteContext context{.inputs = job_.run.inputs,
                               .options = Settings(job_.run.suite_options),
                               .seed = job_.run.seed};
    workload_ = find_suite(job_.suite, job_.suite_module)
                    .workload(job_.key, parse_precision(job_.precision), context);

    std::vector<int> takers;
    for (int entry = 0; entry < std::ssize(job_.entries); ++entry) {
      trials_.emplace_back(job_, job_.entries[entry], [this, entry](const char* what, bool own) {
        announce(entry, what, own);
      });
      takers.push_back(entry);
    }
    advance(takers, [&](Trial& trial) { trial.ask(*workload_); });
    if (takers.empty()) {
      return;
    }

    announce(no_entry, "computing the reference", false);
    host_phase(nullptr, "reference", [&] { workload_->prepare(); });

    // Plans that fit in memory together are timed together.
    std::vector<int> group;
    for (const int entry : takers) {
      std::vector<int> newcomer{entry};
      advance(newcomer, [&](Trial& trial) { trial.qualify(*workload_); });
      group.insert(group.end(), newcomer.begin(), newcomer.end());
      if (std::ranges::any_of(group, [&](int i) { return trials_[i].crowds_memory(); })) {
        time(group);
      }
    }
    time(group);
  }

 private:
  void announce(int entry, const char* activity, bool own) const {
    parent_.send({{"event", "step"}, {"entry", entry}, {"activity", activity}, {"own", own}});
  }

  /// Takes each trial through a stage. Those that it settles are reported and leave the list.
  template <class Stage>
  void advance(std::vector<int>& entries, const Stage& stage) {
    std::vector<int> unsettled;
    for (const int entry : entries) {
      Trial& trial = trials_[entry];
      stage(trial);
      if (!trial.settled()) {
        unsettled.push_back(entry);
        continue;
      }
      if (const std::string probe = trial.pending_probe(); !probe.empty()) {
        parent_.send({{"event", "probe"}, {"entry", entry}, {"name", probe}});
        trial.try_probe();
      }
      trial.drop_plan();
      Json record = trial.record();
      record["problem"] = numbers_json(workload_->facts());
      parent_.send({{"event", "record"}, {"entry", entry}, {"record", std::move(record)}});
    }
    entries = std::move(unsettled);
  }

  /// The rounds are interleaved, so that drift falls on all alike.
  void time(std::vector<int>& group) {
    advance(group, [](Trial& trial) { trial.warm_up(); });
    for (int round = 0; round < Sampler::rounds; ++round) {
      advance(group, [round](Trial& trial) { trial.time_round(round); });
    }
    advance(group, [](Trial& trial) { trial.conclude(); });
  }

  const Job& job_;
  const Channel& parent_;
  std::unique_ptr<Workload> workload_;
  std::deque<Trial> trials_;
};

}  // namespace

void run_job(const Job& job, const Channel& parent) {
  JobRunner(job, parent).run();
}

}  // namespace fftarena
