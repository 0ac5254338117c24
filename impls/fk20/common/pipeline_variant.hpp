#pragma once

#include <fftarena/memory.hpp>

#include "impls/fk20/common/pipeline.hpp"

namespace fftarena::fk20 {

/// A variant that takes every operation, through the pipeline.
class PipelineVariant : public Variant {
 public:
  [[nodiscard]] Refusal refusal(const Problem& problem, const VariantContext& context) const final {
    try {
      // The suite has two sets of arrays.
      const Size bytes = pipeline_bytes(problem, resources(problem, context)) +
                         2 * (problem.input_bytes() + problem.output_bytes());
      return context.device != nullptr ? shortage(bytes, "device", context.device->free_bytes())
                                       : shortage(bytes, "host", available_host_bytes());
    } catch (const Unsupported& refusal) {
      return refusal.what();
    }
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                           const VariantContext& context) const final {
    return make_pipeline(problem, setup, machine(context), resources(problem, context));
  }

 private:
  [[nodiscard]] virtual std::unique_ptr<Machine> machine(const VariantContext& context) const = 0;
  /// Throws Unsupported.
  [[nodiscard]] virtual Resources resources(const Problem& problem,
                                            const VariantContext& context) const = 0;
};

}  // namespace fftarena::fk20
