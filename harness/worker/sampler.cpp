#include "harness/worker/sampler.hpp"

#include <algorithm>

#include "harness/worker/host_state.hpp"
#include "harness/worker/timing.hpp"

namespace fftarena {
namespace {

constexpr int most_samples = 100;
constexpr int most_end_to_end_samples = 20;
constexpr double heartbeat_seconds = 0.05;

/// Long enough for the host to queue a plan's launches before the device's clock starts.
constexpr double head_start_seconds = 100e-6;

const char* span_name(Span span) {
  return span == Span::execute ? "execute" : "end_to_end";
}

}  // namespace

void execute_once(Candidate& candidate, PlanBase& plan, Span span) {
  candidate.enter(span);
  plan.execute();
  candidate.leave(span);
}

double wall_seconds(Candidate& candidate, PlanBase& plan, Device* device, Span span) {
  return wall_seconds(device, [&] { execute_once(candidate, plan, span); });
}

Sampler::Sampler(const RunSettings& run, Candidate& candidate, PlanBase& plan, Device* device,
                 const Announce& announce)
    : run_(run),
      candidate_(candidate),
      plan_(plan),
      device_(device),
      announce_(announce),
      on_device_(candidate.traits().on_device) {}

double Sampler::sample(Span span) {
  // The time-out is for one execution, however many there are.
  if (heartbeat_.seconds() > heartbeat_seconds) {
    announce_("being timed", true);
    heartbeat_ = Stopwatch();
  }
  const TraceRange range(span_name(span));
  candidate_.restore(span);
  const bool device_clock = on_device_ && span == Span::execute;
  if (device_clock) {
    device_->hold(head_start_seconds);
  }
  if (device_ != nullptr && run_.flush_cache) {
    device_->flush_cache();
  }
  if (!device_clock) {
    return wall_seconds(candidate_, plan_, device_, span);
  }
  device_->start_clock();
  execute_once(candidate_, plan_, span);
  return device_->stop_clock();
}

void Sampler::warm_up() {
  announce_("warming up", true);
  const auto cost = [&](Span span) {
    candidate_.restore(span);
    const Stopwatch watch;
    int count = 0;
    while (count == 0 || watch.seconds() < run_.time_budget / 20) {
      sample(span);
      ++count;
    }
    return watch.seconds() / count;
  };
  const auto affordable = [](double budget, double each, int most) {
    const int fewest = each < slow_seconds ? rounds : fewest_samples;
    return static_cast<int>(std::clamp<double>(budget / each, fewest, most));
  };
  sample_cost_ = cost(Span::execute);
  counts_[Span::execute] = affordable(run_.time_budget, sample_cost_, most_samples);
  if (on_device_) {
    counts_[Span::end_to_end] =
        affordable(run_.time_budget / 2, cost(Span::end_to_end), most_end_to_end_samples);
  }
}

void Sampler::time_round(int round, Floor& floor) {
  for (const auto& [which, total] : counts_) {
    const Span span = which;
    announce_("being timed", true);
    // The variant before this one has had the caches and the branch predictors.
    for (const Stopwatch watch; watch.seconds() + sample_cost_ < run_.time_budget / 50;) {
      sample(span);
    }
    const int count = total * (round + 1) / rounds - total * round / rounds;
    const auto take_samples = [&] {
      std::ranges::copy(collect_samples(count, [&] { return sample(span); }),
                        std::back_inserter(times_[span_name(span)]));
    };
    if (on_device_) {
      take_samples();
    } else if (count > 0) {
      host_state_["host_wait"].push_back(share_spent_waiting(take_samples));
      host_state_["host_pace"].push_back(host_pace());
    }
    if (span == Span::execute && device_ != nullptr) {
      announce_("having its floor measured", false);
      floor.read_link(*device_, count);
    }
  }
}

Times Sampler::finish() {
  for (int i = 0; i < (sample_cost_ < slow_seconds ? fewest_samples : 1); ++i) {
    announce_("being timed", true);
    candidate_.restore(Span::execute);
    candidate_.enter(Span::execute);
    const Numbers phases = plan_.execute_in_phases();
    candidate_.leave(Span::execute);
    wait_for(device_);
    if (phases.empty()) {
      break;
    }
    for (const auto& [name, seconds] : phases) {
      if (name == "plan" || name == "first" || name == "execute" || name == "end_to_end") {
        throw std::runtime_error("a phase may not be named '" + name + "'");
      }
      times_[name].push_back(seconds);
    }
  }
  return std::move(times_);
}

}  // namespace fftarena
