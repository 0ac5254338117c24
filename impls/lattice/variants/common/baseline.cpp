#include "impls/lattice/variants/common/baseline.hpp"

#include "impls/lattice/variants/ceilings/ceilings.hpp"
#include "impls/lattice/variants/cuda_variants.hpp"
#include "impls/lattice/variants/library_variant.hpp"

namespace fftarena::lattice_baselines {
namespace {

Problem kernel_problem(const lattice::Problem& problem) {
  return {problem.precision, problem.grid, problem.spacing, problem.order, problem.upsample};
}

class ThreeSolves final : public FusedSumPlan {
 public:
  ThreeSolves(kernels::Context& context, const Problem& problem, ConjugateGradients& solver)
      : FusedSumPlan(context, problem), solver_(solver) {}

 private:
  void find_phases(const Arrays& arrays) override {
    solver_.reset_counts();
    for (int wave = 0; wave < 3; ++wave) {
      Node harmonic{};
      harmonic[2 - wave] = 1;
      solver_.solve(context(), arrays.waves, harmonic,
                    static_cast<std::byte*>(arrays.phases) + wave * problem().coarse_bytes());
    }
  }

  ConjugateGradients& solver_;
};

class BaselinePlan final : public lattice::AdapterPlan {
 public:
  template <class... Arguments>
  explicit BaselinePlan(std::unique_ptr<ConjugateGradients> solver, const Arguments&... arguments)
      : AdapterPlan(arguments...), solver_(std::move(solver)) {}

  [[nodiscard]] Numbers metrics() const override { return solver_->metrics(); }
  [[nodiscard]] std::vector<double> residuals() const override { return solver_->residuals(); }

 private:
  std::unique_ptr<ConjugateGradients> solver_;
};

class BaselineVariant final : public lattice::Variant {
 public:
  explicit BaselineVariant(Baseline baseline) : own_(std::move(baseline)) {}

  [[nodiscard]] VariantInfo info() const override { return own_.info; }
  [[nodiscard]] Strings libraries() const override {
    return own_.libraries ? own_.libraries() : Strings();
  }
  [[nodiscard]] Capabilities capabilities() const override { return {.band = true}; }
  Numbers measure_ceilings(Device* device) const override {
    return lattice::device_ceilings(device);
  }

  [[nodiscard]] Refusal refusal(const lattice::Problem& given,
                                const VariantContext& context) const override {
    const Problem problem = kernel_problem(given);
    if (Refusal reason = own_.refusal ? own_.refusal(problem, context.settings)
                                      : ConjugateGradients::refusal(problem)) {
      return reason;
    }
    return shortage(given.array_bytes() + ConjugateGradients::vector_bytes(problem) +
                        (own_.extra_bytes ? own_.extra_bytes(problem) : 0),
                    "device", context.device->free_bytes());
  }

  [[nodiscard]] std::unique_ptr<lattice::Plan> plan(const lattice::Problem& given,
                                                    const lattice::Buffers& buffers,
                                                    const VariantContext& context) const override {
    const Problem problem = kernel_problem(given);
    auto owner = std::make_unique<ConjugateGradients>(own_.solver(problem, context));
    const auto make = [&, &solver = *owner](kernels::Context& runtime) {
      return own_.plan ? own_.plan(runtime, problem, solver, context.settings)
                       : std::make_unique<ThreeSolves>(runtime, problem, solver);
    };
    const auto create = [&](const fftarena_options* options, fftarena_plan** made) {
      *made = new fftarena_plan(kernels::make_cuda_context(*options), make);
      return FFTARENA_SUCCESS;
    };
    return std::make_unique<BaselinePlan>(std::move(owner), given, buffers, context, create);
  }

 private:
  Baseline own_;
};

}  // namespace
}  // namespace fftarena::lattice_baselines

void fftarena::lattice::add_baselines(Registry& registry, const std::string& device,
                                      const std::string& prefix) {
  using namespace lattice_baselines;
  for (Baseline baseline : {cg_per_harmonic(), cg(), pcg_dct()}) {
    baseline.info.name.insert(0, prefix);
    baseline.info.device = device;
    registry.add(std::make_shared<BaselineVariant>(std::move(baseline)));
  }
}
