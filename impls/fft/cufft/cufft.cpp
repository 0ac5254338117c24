#include <fftarena/cuda.hpp>
#include <fftarena/memory.hpp>

#include "impls/fft/common/cufft_plan.hpp"
#include "impls/fft/common/work_area.hpp"
#include "impls/fft/variants.hpp"

namespace fftarena::fft {
namespace {

class WholePlan final : public Plan {
 public:
  WholePlan(const Problem& problem, const Buffers& buffers, Device& device)
      : buffers_(buffers), plan_(problem, cuda::stream_of(device)) {
    work_area_ = work_area(problem, device, plan_.work_bytes());
    plan_.use_work_area(work_area_.data());
  }

  void execute() override { plan_.execute(buffers_.input, buffers_.output); }

  [[nodiscard]] Numbers metrics() const override {
    return {{"work_area_bytes", static_cast<double>(plan_.work_bytes())}};
  }

 private:
  Buffers buffers_;
  DeviceMemory work_area_;
  CufftPlan plan_;
};

class CufftVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "cufft",
            .description = "NVIDIA's cuFFT, with all data on the device",
            .role = Role::peer,
            .device = "cuda"};
  }

  [[nodiscard]] Strings libraries() const override { return cufft_libraries(); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return cufft_refusal(problem);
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
