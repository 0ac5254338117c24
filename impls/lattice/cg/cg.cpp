// K is linear in (i, j, k), and so is its phase: three solves serve every harmonic.

#include "impls/lattice/common/device/conjugate_gradients.hpp"

namespace fftarena::lattice {

Method cg_method() {
  return {.info = {.name = "cg",
                   .description = "Three solves by conjugate gradients, and the fused sum",
                   .role = Role::baseline,
                   .settings = ConjugateGradients::settings()},
          .work_bytes = ConjugateGradients::work_bytes,
          .plan =
              [](const Problem& problem, const Buffers& buffers, const VariantContext& context) {
                return plan_three_solves(problem, buffers, *context.device, {problem, context, 16});
              },
          .refusal = ConjugateGradients::refusal};
}

}  // namespace fftarena::lattice
