#pragma once

#include <fftarena/memory.hpp>
#include <fftarena/runtime/context.hpp>
#include <fftarena/variant.hpp>

#include "impls/lattice/variants/common/iteration.hpp"

namespace fftarena::lattice_baselines {

class Preconditioner : public Interface {
 public:
  /// Queues the preconditioning of a residual, and returns the result's address.
  /// Both are in the ring's order.
  virtual const void* apply(void* residual) = 0;
};

/// Solves for one phase at a time on the harness's device and stream, and counts the iterations.
class ConjugateGradients {
 public:
  /// The host reads the residual after every `round` iterations. `round` is at most 16.
  ConjugateGradients(const Problem& problem, const VariantContext& context, int round,
                     std::unique_ptr<Preconditioner> preconditioner = nullptr);

  static std::vector<Setting> settings();
  static Size vector_bytes(const Problem& problem) { return 5 * problem.coarse_bytes(); }
  static Refusal refusal(const Problem& problem);

  /// At the start of an execution.
  void reset_counts();
  /// `harmonic` is as for `Iteration::start`. Throws if the solve does not converge.
  void solve(kernels::Context& context, const void* waves, Node harmonic, void* solution);

  [[nodiscard]] Numbers metrics() const;
  /// As `Plan::residuals`.
  [[nodiscard]] const std::vector<double>& residuals() const { return longest_; }

 private:
  /// Returns the relative residuals.
  std::vector<double> iterate();

  Device& device_;
  int round_;
  std::unique_ptr<Preconditioner> preconditioner_;
  Size max_iterations_;
  DeviceMemory vectors_;
  DeviceMemory history_;
  HostMemory fetched_history_;
  Iteration iteration_;
  Size solves_ = 0;
  Size iterations_ = 0;
  std::vector<double> longest_;
};

}  // namespace fftarena::lattice_baselines
