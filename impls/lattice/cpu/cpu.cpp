// The method of `direct`, on the host's threads and vector units.

#include <fftarena/module.hpp>
#include <fftarena/phases.hpp>

#include "impls/lattice/common/cell.hpp"
#include "impls/lattice/cpu/host_ceiling.hpp"
#include "impls/lattice/cpu/host_field.hpp"
#include "impls/lattice/cpu/host_solver.hpp"

namespace fftarena::lattice {
namespace {

class CpuPlan final : public Plan {
 public:
  CpuPlan(const Problem& problem, const Buffers& buffers)
      : problem_(problem), buffers_(buffers), solver_(problem, buffers) {}

  void set_cell(std::span<const double> samples) override {
    weights_ = real_weights(problem_, cell_harmonics(problem_, samples));
  }

  void execute() override { run(nullptr); }

  Numbers execute_in_phases() override {
    Numbers phases;
    run(&phases);
    return phases;
  }

  void finish() override { finish_on_host(problem_, buffers_); }

 private:
  void run(Numbers* phases) const {
    host_phase(phases, phase::right_sides, [&] { solver_.set_right_sides(); });
    host_phase(phases, phase::solve, [&] { solver_.solve(); });
    host_phase(phases, phase::sum, [&] { sum_on_host(problem_, weights_, buffers_); });
  }

  const Problem& problem_;
  Buffers buffers_;
  HostSolver solver_;
  std::vector<double> weights_;
};

class CpuVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {"cpu", "The direct solve and the fused sum, on the host's threads"};
  }

  [[nodiscard]] Strings libraries() const override { return {{"FFTW", fftw_release()}}; }

  Numbers measure_ceilings(Device* /*device*/) const override { return host_ceilings(); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    if (Refusal refusal = direct_refusal(problem)) {
      return refusal;
    }
    return shortage(problem.array_bytes() + direct_work_bytes(problem), "host",
                    available_host_bytes());
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& /*context*/) const override {
    return std::make_unique<CpuPlan>(problem, buffers);
  }
};

}  // namespace
}  // namespace fftarena::lattice

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::lattice::CpuVariant>());
}
