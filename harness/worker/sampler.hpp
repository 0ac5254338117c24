#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/core/host_load.hpp"
#include "harness/worker/executor.hpp"
#include "harness/worker/floor.hpp"
#include "harness/worker/rounds.hpp"

namespace fftarena {

/// Samples in seconds, by the name of a span or a phase.
using Times = std::map<std::string, std::vector<double>>;

/// Times a plan that has been judged right. The stages are called in the order below.
class Sampler {
 public:
  static constexpr int rounds = 5;
  /// The fewest values that a median is taken of, where they are slow to come by.
  static constexpr int min_samples = 3;
  static constexpr double slow_seconds = 1;

  /// All of these outlive it. `on_device` is as in CandidateTraits.
  Sampler(const RunSettings& run, Executor& executor, Device* device, bool on_device,
          Messenger& messenger);

  /// Also learns how many samples the time budget pays for.
  void warm_up();
  void time_round(int round, Floor& floor);
  /// It is called once for each round, so that the retakes are spread over time. Together they may
  /// take as long as the time budget.
  void retake_disturbed_rounds();
  /// Sets the fields that say how exact and how reliable the times are. Returns
  /// `Appraisal::own_waiting`.
  std::optional<double> appraise_rounds(RecordTimes& times);
  /// Times the plan's own phases, and gives all samples.
  Times finish();

  /// A race calls this in place of `warm_up`. It takes the first sample, and finds out from it
  /// whether the variant uses the harness's OpenMP threads.
  Executor::Execution begin();
  /// Takes a sample again if its gate timed out.
  Executor::Execution sample(Span span);
  [[nodiscard]] bool uses_pool() const { return uses_pool_; }
  /// Whether it starts threads and joins them within an execution, so their waiting is unknown.
  [[nodiscard]] bool has_transient_threads() const { return has_transient_threads_; }
  [[nodiscard]] bool depends_on_host(Span span) const;

 private:
  /// The minimum seconds for one sample, including its input and its check.
  double measure_cost(Span span);
  Round take_round(Span span, int count);
  /// Takes new samples, subtracts their threads' waiting, and returns the median.
  double measure_min_seconds();

  const RunSettings& run_;
  Executor& executor_;
  Device* device_;
  bool on_device_;
  bool is_cpu_device_;
  Messenger& messenger_;

  LoadWatch load_;
  std::map<Span, std::vector<Round>> rounds_;
  std::map<Span, int> counts_;
  std::vector<double> queue_seconds_;
  double sample_cost_ = 0;
  double retake_allowance_ = 0;
  bool uses_pool_ = false;
  bool has_transient_threads_ = false;
};

}  // namespace fftarena
