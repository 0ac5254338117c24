#include "harness/worker/sampler.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/core/statistics.hpp"
#include "harness/worker/host_state.hpp"

namespace fftarena {
namespace {

constexpr int max_samples = 100;
constexpr int max_end_to_end_samples = 20;
constexpr int max_phase_samples = 20;
constexpr double max_stolen = 0.2;
/// Starting and ending a thread takes it longer than this.
constexpr double min_transient_work = 10e-6;
/// Of the cores that a variant's threads need, others may take so many unnoticed.
constexpr double max_missing_cores = 0.3;

constexpr const char* timed_opening = "in a timed execution, ";

const char* span_name(Span span) {
  return span == Span::execute ? "execute" : "end_to_end";
}

}  // namespace

Sampler::Sampler(const RunSettings& run, Executor& executor, Device* device, bool on_device,
                 Messenger& messenger)
    : run_(run),
      executor_(executor),
      device_(device),
      on_device_(on_device),
      is_cpu_device_(device != nullptr && device->describe()["kind"] == "cpu"),
      messenger_(messenger) {}

Executor::Execution Sampler::begin() {
  executor_.set_occasion("warming up", timed_opening);
  // If OpenMP's threads are there after a sample that began without them, the variant uses them.
  const auto find_out = [&](const Executor::Work& work) {
    work();
    uses_pool_ = has_thread_pool();
  };
  executor_.set_avoids_threads(true);
  executor_.set_measures_waiting(true);
  auto first = executor_.execute({Turn::Data::fresh, Turn::Mode::sample}, {find_out});
  executor_.set_measures_waiting(false);
  executor_.set_avoids_threads(!uses_pool_);
  has_transient_threads_ = first.waiting.gone > min_transient_work;
  return first;
}

Executor::Execution Sampler::sample(Span span) {
  // The executor stops using gates if they time out often.
  while (true) {
    auto execution = executor_.execute({Turn::Data::fresh, Turn::Mode::sample, span});
    if (!execution.has_gate_timed_out) {
      return execution;
    }
  }
}

bool Sampler::depends_on_host(Span span) const {
  return !on_device_ || span == Span::end_to_end || is_cpu_device_ || !executor_.is_gated();
}

double Sampler::measure_cost(Span span) {
  double quickest = HUGE_VAL;
  const Stopwatch watch;
  do {
    quickest = std::min(quickest, wall_seconds(nullptr, [&] { sample(span); }));
  } while (watch.seconds() < run_.time_budget / 20);
  return quickest;
}

void Sampler::warm_up() {
  const auto affordable = [](double budget, double each, int max_count) {
    const int min_count = each < slow_seconds ? rounds : min_samples;
    return static_cast<int>(std::clamp<double>(budget / each, min_count, max_count));
  };
  const Stopwatch watch;
  const double first = begin().seconds;
  // That sample's cost has work in it that the referee does only once.
  sample_cost_ = first < slow_seconds ? measure_cost(Span::execute) : watch.seconds();
  counts_[Span::execute] = affordable(run_.time_budget, sample_cost_, max_samples);
  if (on_device_) {
    counts_[Span::end_to_end] =
        affordable(run_.time_budget / 2, measure_cost(Span::end_to_end), max_end_to_end_samples);
  }
  executor_.check_guards();
}

Round Sampler::take_round(Span span, int count) {
  executor_.set_occasion("being timed", timed_opening);
  const LoadWatch load;
  // The variant before this one has had the caches and the branch predictors.
  for (const Stopwatch watch; watch.seconds() + sample_cost_ < run_.time_budget / 50;) {
    sample(span);
  }
  Round round;
  const WaitWatch waits;
  for (int i = 0; i < count; ++i) {
    const Executor::Execution execution = sample(span);
    round.samples.push_back(execution.seconds);
    if (execution.queue_seconds) {
      queue_seconds_.push_back(*execution.queue_seconds);
    }
  }
  const WaitWatch::Reading waiting = waits.read();
  round.wait = waiting.waited / waiting.elapsed;
  round.duration = waiting.elapsed;
  round.pace = host_pace();
  round.depends_on_host = depends_on_host(span);
  if (round.depends_on_host && load.has_met_quota()) {
    round.trouble = "the container's CPU quota stopped it, which fewer --threads may avoid";
  } else if (const double stolen = load.stolen(); round.depends_on_host && stolen > max_stolen) {
    round.trouble = fmt::format("the hypervisor took a core for {:.0f}% of the time", 100 * stolen);
  } else if (device_ != nullptr && span == Span::execute) {
    messenger_.announce("having its device watched", false);
    round.trouble = device_->disturbance();
  }
  return round;
}

void Sampler::time_round(int round, Floor& floor) {
  for (const auto& [span, total] : counts_) {
    const int count = total * (round + 1) / rounds - total * round / rounds;
    if (count > 0) {
      rounds_[span].push_back(take_round(span, count));
    }
    if (span == Span::execute && device_ != nullptr) {
      messenger_.announce("having its floor measured", false);
      floor.read_link(*device_, count);
    }
  }
  executor_.check_guards();
}

void Sampler::retake_disturbed_rounds() {
  retake_allowance_ += run_.time_budget / rounds;
  for (auto& [span, taken] : rounds_) {
    while (retake_allowance_ > 0 && sample_cost_ < std::max(slow_seconds, run_.time_budget)) {
      Round& worst = *std::ranges::max_element(taken, {}, &Round::disturbance);
      if (!worst.is_disturbed()) {
        break;
      }
      const Stopwatch watch;
      Round again = take_round(span, static_cast<int>(worst.samples.size()));
      if (again.disturbance() < worst.disturbance()) {
        worst = std::move(again);
      }
      executor_.check_guards();
      retake_allowance_ -= watch.seconds();
    }
  }
}

double Sampler::measure_min_seconds() {
  executor_.set_occasion("being timed", timed_opening);
  executor_.set_measures_waiting(true);
  std::vector<double> values(sample_cost_ < slow_seconds ? rounds : 1);
  for (double& value : values) {
    const Executor::Execution execution = sample(Span::execute);
    value = std::max(0.0, execution.seconds - execution.waiting.waited);
  }
  executor_.set_measures_waiting(false);
  executor_.check_guards();
  // Measuring the waits slows a short sample.
  return std::min(median(values), median(samples_of(rounds_.at(Span::execute))));
}

std::optional<double> Sampler::appraise_rounds(RecordTimes& times) {
  const bool is_otherwise_idle = load_.is_otherwise_idle();
  Appraisal execute = appraise(rounds_.at(Span::execute), is_otherwise_idle);
  const double others = load_.others();
  const auto spare_cores =
      static_cast<double>(std::max<Size>(0, std::ssize(usable_cores()) - run_.threads));
  if (has_transient_threads_ && depends_on_host(Span::execute) && std::isfinite(others) &&
      others > spare_cores + max_missing_cores + load_.others_error()) {
    execute.unreliable = fmt::format(
        "other processes took {:.1f} cores from the threads that it starts for each execution",
        others);
    execute.has_waited = false;
    execute.own_waiting.reset();
  }
  times.uncertainty = execute.uncertainty;
  times.unreliable = execute.unreliable;
  if (execute.unreliable) {
    times.min_seconds = execute.has_waited ? measure_min_seconds() : 0;
  }
  if (on_device_) {
    times.unreliable_end_to_end =
        appraise(rounds_.at(Span::end_to_end), is_otherwise_idle).unreliable;
  }
  if (executor_.is_gated() && !queue_seconds_.empty()) {
    times.queue_seconds = median(queue_seconds_);
  }
  if (depends_on_host(Span::execute)) {
    for (const Round& round : rounds_.at(Span::execute)) {
      times.host_pace.push_back(round.pace);
      times.host_wait.push_back(round.wait);
    }
  }
  return execute.own_waiting;
}

Times Sampler::finish() {
  Times times;
  for (const auto& [span, taken] : rounds_) {
    times[span_name(span)] = samples_of(taken);
  }
  executor_.set_occasion("being timed", "in an execution in phases, ");
  const int min_count = sample_cost_ < slow_seconds ? min_samples : 1;
  const Stopwatch watch;
  const auto has_budget = [&] { return watch.seconds() < run_.time_budget / rounds; };
  for (int i = 0; i < min_count || (i < max_phase_samples && has_budget()); ++i) {
    const Numbers phases = executor_.execute({Turn::Data::fresh, Turn::Mode::in_phases}).phases;
    if (phases.empty()) {
      break;
    }
    for (const auto& [name, seconds] : phases) {
      if (name == "plan" || name == "first" || name == "execute" || name == "end_to_end") {
        throw std::runtime_error("a phase may not be named '" + name + "'");
      }
      times[name].push_back(seconds);
    }
  }
  return times;
}

}  // namespace fftarena
