#pragma once

#include <memory>
#include <span>

#include "harness/worker/array_store.hpp"
#include "harness/worker/leak_watch.hpp"
#include "harness/worker/leg_runner.hpp"
#include "harness/worker/memory_watch.hpp"
#include "harness/worker/sampler.hpp"
#include "harness/worker/size_audit.hpp"

namespace fftarena {

/// What the trials of one task share.
struct TrialSetting {
  const CaseTask& task;
  Workload& workload;
  Messenger& messenger;
  /// Once the workload is prepared, if the harness keeps its arrays.
  std::optional<ArrayStore> store = {};
};

/// One variant's way through one problem, from its plan to its record.
class Trial {
 public:
  using Step = void (Trial::*)();

  /// All the steps of a trial, in order. Each variant takes the untimed ones in one go. Then, in a
  /// timed run, the variants take the others in turns. `conclude` follows.
  static std::span<const Step> untimed_steps();
  static std::span<const Step> timed_steps();
  /// The steps in a restart of a race, where the build has already passed a whole trial. Any number
  /// of legs follow, and then `end_legs`.
  static std::span<const Step> steps_before_legs();

  Trial(TrialSetting& setting, const Entry& entry);

  /// The first step, which comes before the reference is computed. It loads the variant, and asks
  /// whether it supports the problem.
  void ask();
  /// Does nothing once the trial is settled.
  void take(Step step);
  /// Looks for side effects, settles the verdict, and tries the suite's probe.
  void conclude();

  /// What a race asks next, and what its steps have found.
  struct RaceState {
    BuildTraits traits;
    LegShape shape;
    Leg leg;
    std::optional<std::string> disturbance;
  };
  [[nodiscard]] RaceState& race() { return race_; }
  void run_leg() { race_.leg = legs_->run(race_.shape); }
  void end_legs();

  [[nodiscard]] bool settled() const { return record_.status != Status::unjudged; }
  /// Whether it has passed so far, and is to be timed.
  [[nodiscard]] bool wants_timing() const;
  /// Whether another plan like this one would leave too little memory.
  [[nodiscard]] bool crowds_memory() const;

  void drop_plan();
  /// Once it is settled.
  [[nodiscard]] Record record() const;

 private:
  void bind();
  /// The main and the second input, on a plan whose memory is measured.
  void qualify();
  void try_hard_inputs();
  Finding try_optional(const Turn& turn, std::string family);
  /// For `--executions`.
  void repeat();
  void make_sampler();
  void warm_up_for_legs();
  void warm_up() { sampler_->warm_up(); }
  void time_round() { sampler_->time_round(round_++, floor_); }
  void retake_disturbed_rounds() { sampler_->retake_disturbed_rounds(); }
  void appraise_rounds() { own_waiting_ = sampler_->appraise_rounds(record_.times); }
  void time_phases();
  void judge_after_timing();
  void time_later_plans();

  [[nodiscard]] Turn::Data probing_data() const;
  void look_for_leak();
  void look_for_stray_read();
  void try_probe();

  void settle(const Outcome& outcome);
  /// A wrong answer that was seen stands, however the trial ends.
  void end(const Outcome& outcome);
  /// Without the memory, the floating-point state and the times.
  [[nodiscard]] Record partial_record() const;
  void add_times(Record& record) const;
  void note_first_fault();
  void save_output();
  /// Makes a plan, and times that and its first execution.
  void try_new_plan(MemoryWatch& memory, Turn::Data data, const char* opening);
  void try_second_input(MemoryWatch& memory, const char* opening);
  /// Whether the plan kept within `memory=`. Empty if that takes another plan to tell.
  std::optional<bool> is_within_budget(int measurement, double seconds);
  [[nodiscard]] Executor::Hooks watching_for_leaks();

  TrialSetting& setting_;
  const RunSettings& run_;
  const Entry& entry_;
  Messenger& messenger_;
  const VariantBase* variant_ = nullptr;
  VariantContext context_;
  std::unique_ptr<Rig> rig_;
  std::unique_ptr<Executor> executor_;
  std::unique_ptr<Sampler> sampler_;
  std::unique_ptr<LegRunner> legs_;
  RaceState race_;
  std::unique_ptr<MemoryWatch> memory_;
  LeakWatch leaks_{nullptr};

  /// The figures of the main input's Verdict.
  Numbers figures_;
  bool has_planned_ = false;
  int round_ = 0;
  CandidateTraits traits_;
  Floor floor_;
  std::optional<SizeAudit> audit_;
  Times samples_;
  std::optional<double> own_waiting_;
  Record record_;
};

}  // namespace fftarena
