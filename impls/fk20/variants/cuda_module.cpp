#include <fftarena/module.hpp>

#include "impls/fk20/variants/ceilings.hpp"
#include "impls/fk20/variants/library_variant.hpp"
#include "impls/fk20/variants/schedules/schedules.hpp"

namespace fftarena::fk20 {
namespace {

class FastVariant final : public LibraryVariant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "fast",
            .description = "The whole pipeline on the GPU, with one layer of multiplications",
            .device = "cuda",
            .settings = {tables_setting("8 GiB, and half of what is free"),
                         {.name = "arrays",
                          .default_value = "device",
                          .description = "Where blobs and cells are: given pinned host memory, it "
                                         "overlaps the transfers with its work",
                          .choices = {"device", "host"}}}};
  }

  Numbers measure_ceilings(Device* device) const override { return device_ceilings(*device); }
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  for (const auto& variant : fftarena::fk20::schedule_variants()) {
    registry.add(variant);
  }
  registry.add(std::make_shared<fftarena::fk20::FastVariant>());
}
