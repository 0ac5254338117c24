#include "impls/lattice/common/device/variants.hpp"

#include <fftarena/cufft.hpp>

#include "impls/lattice/common/device/method.hpp"

namespace fftarena::lattice {
namespace {

class DeviceVariant final : public Variant {
 public:
  explicit DeviceVariant(Method method) : method_(std::move(method)) {}

  [[nodiscard]] VariantInfo info() const override { return method_.info; }

  [[nodiscard]] Strings libraries() const override {
    return {{"FFTW", fftw_release()}, {"cuFFT", cufft::release()}};
  }

  Numbers measure_ceilings(Device* device) const override { return device_ceilings(*device); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    if (Refusal own = method_.refusal(problem, context.settings)) {
      return own;
    }
    return shortage(problem.array_bytes() + method_.work_bytes(problem), "device",
                    context.device->free_bytes());
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return method_.plan(problem, buffers, context);
  }

 private:
  Method method_;
};

}  // namespace

void add_device_variants(Registry& registry, const std::string& device, const std::string& prefix) {
  for (Method method : {cg_per_harmonic_method(), cg_method(), pcg_dct_method(), direct_method()}) {
    method.info.name.insert(0, prefix);
    method.info.device = device;
    registry.add(std::make_shared<DeviceVariant>(std::move(method)));
  }
}

}  // namespace fftarena::lattice
