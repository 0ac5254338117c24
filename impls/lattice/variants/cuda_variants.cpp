#include "impls/lattice/variants/cuda_variants.hpp"

#include "impls/lattice/variants/ceilings/ceilings.hpp"
#include "impls/lattice/variants/library_variant.hpp"

namespace fftarena::lattice {

void add_cuda_variants(Registry& registry, const std::string& device, const std::string& prefix) {
  add_baselines(registry, device, prefix);
  registry.add(std::make_shared<LibraryVariant>(
      VariantInfo{.name = prefix + "direct",
                  .description = "An exact solve in each axis's eigenvectors, and the fused sum",
                  .device = device},
      device_ceilings));
}

}  // namespace fftarena::lattice
