#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <fftarena/phases.hpp>
#include <fftarena/suite.hpp>

#include "harness/worker/floor.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// Tells the parent what comes next, and whether that is the variant's own code.
using Announce = std::function<void(const char* activity, bool own)>;

/// Samples in seconds, by the name of a span or a phase.
using Times = std::map<std::string, std::vector<double>>;

/// On a device, it may return before the work is done.
void execute_once(Candidate& candidate, PlanBase& plan, Span span);
/// Of one execution. `device` is null for a host variant.
double wall_seconds(Candidate& candidate, PlanBase& plan, Device* device, Span span);

/// Times a plan that has been judged right. The stages are called in the order below.
class Sampler {
 public:
  static constexpr int rounds = 5;
  /// The fewest values that a median is taken of, where they are slow to come by.
  static constexpr int fewest_samples = 3;
  static constexpr double slow_seconds = 1;

  /// All of these outlive it.
  Sampler(const RunSettings& run, Candidate& candidate, PlanBase& plan, Device* device,
          const Announce& announce);

  /// Also learns how many samples the time budget pays for.
  void warm_up();
  void time_round(int round, Floor& floor);
  /// Times the plan's own phases, and gives up all samples.
  Times finish();

  /// The record's `host_pace` and `host_wait`, for each round that the host's clock has timed.
  [[nodiscard]] const Times& host_state() const { return host_state_; }

 private:
  double sample(Span span);

  const RunSettings& run_;
  Candidate& candidate_;
  PlanBase& plan_;
  Device* device_;
  const Announce& announce_;
  bool on_device_;

  Times times_;
  Times host_state_;
  std::map<Span, int> counts_;
  double sample_cost_ = 0;
  Stopwatch heartbeat_;
};

}  // namespace fftarena
