#include "impls/nufft/variants/cuda_variants.hpp"

FFTARENA_MODULE(registry) {
  fftarena::nufft::add_baselines(registry, "mock", "emulated-");
  fftarena::nufft::add_tiled(registry, "mock", "emulated-");
}
