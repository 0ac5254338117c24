#pragma once

#include "impls/lattice/common/device/iteration.hpp"
#include "impls/lattice/common/device/method.hpp"

namespace fftarena::lattice {

class Preconditioner : public Interface {
 public:
  /// Queues z for a residual, and returns where it will be. Both are in the ring's order.
  virtual const void* apply(void* residual) = 0;
};

/// Solves for one phase at a time, and keeps count.
class ConjugateGradients {
 public:
  /// The host looks at the residual after every `round` iterations, which is at most 16.
  ConjugateGradients(const Problem& problem, const VariantContext& context, int round,
                     std::unique_ptr<Preconditioner> preconditioner = nullptr);

  static std::vector<Setting> settings();
  static Size work_bytes(const Problem& problem) { return 5 * problem.coarse_bytes(); }
  static Refusal refusal(const Problem& problem, const Settings& settings);

  /// At the start of an execution.
  void reset_counts();
  void start(const void* waves, Node harmonic) const { iteration_.start(waves, harmonic); }
  /// Throws if it does not converge.
  void solve(void* phase);

  [[nodiscard]] Numbers metrics() const;
  /// As `Plan::residuals`.
  [[nodiscard]] const std::vector<double>& residuals() const { return longest_; }

 private:
  /// Returns the relative residuals.
  std::vector<double> iterate();

  Device& device_;
  int round_;
  std::unique_ptr<Preconditioner> preconditioner_;
  Size most_iterations_;
  DeviceMemory vectors_;
  DeviceMemory history_;
  HostMemory fetched_history_;
  Iteration iteration_;
  Size solves_ = 0;
  Size iterations_ = 0;
  std::vector<double> longest_;
};

/// One solve for each of g1, g2 and g3, and then the fused sum.
std::unique_ptr<Plan> plan_three_solves(const Problem& problem, const Buffers& buffers,
                                        Device& device, ConjugateGradients solver);

}  // namespace fftarena::lattice
