#include <fftarena/module.hpp>

#include "impls/fk20/variants/ceilings.hpp"
#include "impls/fk20/variants/library_variant.hpp"

namespace fftarena::fk20 {
namespace {

class CpuVariant final : public LibraryVariant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {
        .name = "cpu",
        .description = "The steps of fast on the host's threads, with batched affine additions",
        .settings = {
            tables_setting("96 MiB"),
            {"lanes", "auto", "8 for AVX-512 IFMA, or 1 for 64-bit words", {"auto", "1", "8"}}}};
  }

  Numbers measure_ceilings(Device* /*device*/) const override { return host_ceilings(); }
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::fk20::CpuVariant>());
}
