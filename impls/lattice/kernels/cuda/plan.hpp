#pragma once

#include <fftarena/runtime/cuda.hpp>

#include "impls/lattice/kernels/plan.hpp"

namespace fftarena::kernels::lattice {

class CudaPlan : public LatticePlan {
 public:
  using LatticePlan::LatticePlan;

  void finish(const void* field, const fftarena_lattice_finishing& request) final;

 private:
  /// The field's minimum and maximum.
  Buffer extremes_ = Buffer::scratch(context(), 2 * sizeof(double));
};

/// A plan that solves for the three phases, and then sums all gratings in one kernel.
class FusedSumPlan : public CudaPlan {
 public:
  FusedSumPlan(Context& context, const Problem& problem);

  void set_weights(std::vector<double> weights) final;
  void execute(const Arrays& arrays) final;

 private:
  virtual void find_phases(const Arrays& arrays) = 0;

  /// Empty if the weights fit in the kernel's arguments.
  Buffer stored_weights_;
};

}  // namespace fftarena::kernels::lattice
