#include <fftarena/module.hpp>

#include "impls/lattice/variants/ceilings/ceilings.hpp"
#include "impls/lattice/variants/library_variant.hpp"

FFTARENA_MODULE(registry) {
  using namespace fftarena;
  registry.add(std::make_shared<lattice::LibraryVariant>(
      VariantInfo{"cpu", "The direct solve and the fused sum, on the host's threads"},
      [](Device* /*device*/) { return lattice::host_ceilings(); }));
}
