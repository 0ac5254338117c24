#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include <fftarena/suite.hpp>

#include "harness/worker/floor.hpp"
#include "harness/worker/memory_watch.hpp"
#include "harness/worker/protocol.hpp"
#include "harness/worker/sampler.hpp"
#include "harness/worker/size_audit.hpp"

namespace fftarena {

/// A fault of the referee's surroundings, such as a full disk. It ends the run and blames no one.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One variant's way through one problem, from its plan to its record. The stages are called in
/// the order below; each does nothing once the trial is `settled`.
class Trial {
 public:
  Trial(const Job& job, const Entry& entry, Announce announce);

  /// Loads the variant, and asks whether it takes the problem.
  void ask(const Workload& workload);
  /// Plans, then judges one execution on each input.
  void qualify(Workload& workload);
  void warm_up();
  void time_round(int round);
  /// Judges once more, and takes the remaining times.
  void conclude();

  [[nodiscard]] bool settled() const { return !outcome_.status.empty(); }

  /// Once it is settled: the name of a probe that it has yet to meet, if any.
  [[nodiscard]] std::string pending_probe() const;
  /// Whatever happens in it, the verdict stands.
  void try_probe();

  [[nodiscard]] Json record() const;

  /// Whether another plan like this one would leave too little memory.
  [[nodiscard]] bool crowds_memory() const;

  void drop_plan();

 private:
  void attempt(const std::function<void()>& stage);
  void settle(const char* status, std::string reason);
  double make_plan();
  bool judge(Input input, const char* occasion);
  void save();
  /// These two return whether the output was right. `occasion` opens the reason if it was not.
  bool try_new_plan(MemoryWatch& memory, const char* occasion);
  bool try_other_input(MemoryWatch& memory, const char* occasion);

  const Job& job_;
  const Entry& entry_;
  Announce announce_;
  const VariantBase* variant_ = nullptr;
  VariantContext context_;
  std::unique_ptr<Candidate> candidate_;
  std::unique_ptr<PlanBase> plan_;
  CandidateTraits traits_;
  std::optional<MemoryWatch> memory_;
  Floor floor_;
  std::unique_ptr<Sampler> sampler_;
  std::optional<SizeAudit> audit_;

  Outcome outcome_;
  bool has_planned_ = false;
  bool plan_cached_ = false;
  std::optional<Accuracy> accuracy_;
  Times times_;
  Times host_state_;
  Json observations_ = Json::object();
  Numbers metrics_;
  Strings artifacts_;
  std::string output_;
};

/// Writes whole numbers without a decimal point.
Json numbers_json(const Numbers& numbers);

}  // namespace fftarena
