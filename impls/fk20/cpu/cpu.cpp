#include <fftarena/module.hpp>

#include "impls/fk20/common/host_machine.hpp"
#include "impls/fk20/common/host_variant.hpp"

namespace fftarena::fk20 {
namespace {

class CpuVariant final : public HostVariant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "cpu",
            .description = "The steps and the curve code of fast, on the host's threads",
            .settings = {tables()}};
  }

 private:
  [[nodiscard]] std::unique_ptr<Machine> machine(const VariantContext& context) const override {
    return std::make_unique<HostMachine>(context.threads);
  }

  [[nodiscard]] Resources resources(const Problem& problem,
                                    const VariantContext& context) const override {
    return host_resources(problem, context.settings, {}, make_window_sums);
  }
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::fk20::CpuVariant>());
}
