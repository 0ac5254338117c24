#include "impls/nufft/variants/cuda_variants.hpp"
#include "impls/nufft/variants/library_variant.hpp"

namespace fftarena::nufft {

void add_tiled(Registry& registry, const std::string& device, const std::string& prefix) {
  registry.add(std::make_shared<LibraryVariant>(VariantInfo{
      .name = prefix + "tiled",
      .description = "Tiles in registers that sweep through the sorted points",
      .device = device,
      .settings = {
          count_setting("bin", "The planes that a tile sweeps, or else a bin's side", 1024),
          subproblem_setting(),
          count_setting("rows", "In 3D, the rows of a tile; rounded up to whole warps", 32),
          count_setting("groups", "To interpolate in 1D and 2D, the groups sorted apart", 1024),
          members_setting(),
          widening_setting(),
          {"sort", "auto", "Whether it sorts to interpolate in 1D and 2D", {"auto", "on", "off"}},
          {"fft",
           "auto",
           "Our own FFT, or cuFFT with or without the planes that hold no modes",
           {"auto", "fused", "pruned", "whole"}}}}));
}

}  // namespace fftarena::nufft
