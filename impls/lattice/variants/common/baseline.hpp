#pragma once

#include "impls/lattice/kernels/cuda/plan.hpp"
#include "impls/lattice/variants/common/conjugate_gradients.hpp"

namespace fftarena::lattice_baselines {

/// A variant that iterates. Its plan runs behind the kernel library's C interface, as `direct`
/// does.
struct Baseline {
  VariantInfo info;
  std::function<ConjugateGradients(const Problem&, const VariantContext&)> solver;
  /// The device memory that it needs besides the problem's arrays and the solver's vectors.
  std::function<Size(const Problem&)> extra_bytes = {};
  /// By default, one solve for each of g1, g2 and g3, and then the fused sum.
  std::function<std::unique_ptr<kernels::Plan>(kernels::Context&, const Problem&,
                                               ConjugateGradients&, const Settings&)>
      plan = {};
  /// What it declines, if that is more than the solver does.
  std::function<Refusal(const Problem&, const Settings&)> refusal = {};
  std::function<Strings()> libraries = {};
};

Baseline cg_per_harmonic();
Baseline cg();
Baseline pcg_dct();

}  // namespace fftarena::lattice_baselines
