#include <fftarena/cuda.hpp>
#include <fftarena/memory.hpp>

#include "impls/fft/kernels/cufft_plan.hpp"
#include "impls/fft/variants/transform_of.hpp"
#include "impls/fft/variants/variants.hpp"
#include "impls/fft/variants/workspace.hpp"

namespace fftarena::fft {
namespace {

class WholePlan final : public Plan {
 public:
  WholePlan(const Problem& problem, const Buffers& buffers, Device& device)
      : buffers_(buffers), plan_(transform_of(problem), cuda::stream_of(device)) {
    workspace_ = allocate_workspace(problem, device, plan_.work_bytes());
    plan_.use_work_area(workspace_.data());
  }

  void execute() override { plan_.execute(buffers_.input, buffers_.output); }

  [[nodiscard]] Numbers metrics() const override {
    return {{"work_area_bytes", static_cast<double>(plan_.work_bytes())}};
  }

 private:
  Buffers buffers_;
  DeviceMemory workspace_;
  kernels::fft::CufftPlan plan_;
};

class CufftVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "cufft",
            .description = "NVIDIA's cuFFT, with all data on the device",
            .role = Role::peer,
            .device = "cuda"};
  }

  [[nodiscard]] Strings libraries() const override { return {{"cuFFT", cufft::release()}}; }

  [[nodiscard]] Capabilities capabilities() const override { return {.f16 = true, .bf16 = true}; }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return cufft_refusal(transform_of(problem), problem.offset);
  }

  [[nodiscard]] bool destroys_input(const Problem& problem) const override {
    return problem.is_complex_to_real();
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return std::make_unique<WholePlan>(problem, buffers, *context.device);
  }
};

}  // namespace

std::shared_ptr<Variant> make_cufft() {
  return std::make_shared<CufftVariant>();
}

}  // namespace fftarena::fft
