#pragma once

// The suite's interface, on top of <fftarena/kernels/lattice.h>.

#include <fftarena/kernels/lattice.h>
#include <fftarena/lattice/variant.hpp>

#include "impls/adapter/library_plan.hpp"

namespace fftarena::lattice {

class AdapterPlan : public Plan {
 public:
  AdapterPlan(const Problem& problem, const Buffers& buffers, const VariantContext& context,
              const adapter::LibraryPlan::Create& create)
      : problem_(problem), buffers_(buffers), plan_(context, create) {}

  void set_cell(std::span<const double> samples) override {
    adapter::check(fftarena_lattice_set_cell(plan_.get(), problem_.cell.data(), samples.data(),
                                             plan_.stream()));
  }

  void execute() override {
    adapter::check(fftarena_lattice_execute(plan_.get(), buffers_.waves, buffers_.phases,
                                            buffers_.field, plan_.stream()));
  }

  Numbers execute_in_phases() override {
    return plan_.time_phases([&] { execute(); });
  }

  void finish() override {
    const fftarena_lattice_finishing finishing{.struct_size = sizeof(finishing),
                                               .normalised = buffers_.normalised,
                                               .ranged = buffers_.ranged,
                                               .bordered = buffers_.bordered,
                                               .filled = buffers_.filled,
                                               .mask = buffers_.mask,
                                               .fill = buffers_.fill,
                                               .range = {problem_.range[0], problem_.range[1]},
                                               .iso = problem_.iso,
                                               .band = problem_.band};
    adapter::check(
        fftarena_lattice_finish(plan_.get(), buffers_.field, &finishing, plan_.stream()));
  }

 private:
  const Problem& problem_;
  Buffers buffers_;
  adapter::LibraryPlan plan_;
};

/// `direct` on a device, and `cpu` on the host.
class LibraryVariant final : public Variant {
 public:
  LibraryVariant(VariantInfo info, Numbers (*ceilings)(Device*))
      : info_(std::move(info)), ceilings_(ceilings) {}

  [[nodiscard]] VariantInfo info() const override { return info_; }
  [[nodiscard]] Capabilities capabilities() const override { return {.band = true}; }
  Numbers measure_ceilings(Device* device) const override { return ceilings_(device); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    const fftarena_lattice_problem described = describe(problem, context);
    return adapter::refusal(context, problem.array_bytes(), [&](auto* options, size_t* bytes) {
      return fftarena_lattice_estimate(&described, options, nullptr, bytes);
    });
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    const fftarena_lattice_problem described = describe(problem, context);
    return std::make_unique<AdapterPlan>(problem, buffers, context, [&](auto* options, auto* made) {
      return fftarena_lattice_plan(&described, options, nullptr, made);
    });
  }

 private:
  static fftarena_lattice_problem describe(const Problem& problem, const VariantContext& context) {
    return {.struct_size = sizeof(fftarena_lattice_problem),
            .backend = adapter::backend_of(context),
            .precision = adapter::precision_code(problem.precision),
            .grid = {problem.grid[0], problem.grid[1], problem.grid[2]},
            .spacing = {problem.spacing[0], problem.spacing[1], problem.spacing[2]},
            .order = problem.order,
            .upsample = problem.upsample};
  }

  VariantInfo info_;
  Numbers (*ceilings_)(Device*);
};

}  // namespace fftarena::lattice
