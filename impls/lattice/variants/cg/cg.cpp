// K is linear in (i, j, k), and so is its phase: three solves serve every harmonic.

#include "impls/lattice/variants/common/baseline.hpp"

namespace fftarena::lattice_baselines {

Baseline cg() {
  return {.info = {.name = "cg",
                   .description = "Three solves by conjugate gradients, and the fused sum",
                   .role = Role::baseline,
                   .settings = ConjugateGradients::settings()},
          .solver = [](const Problem& problem, const VariantContext& context) {
            return ConjugateGradients(problem, context, 16);
          }};
}

}  // namespace fftarena::lattice_baselines
