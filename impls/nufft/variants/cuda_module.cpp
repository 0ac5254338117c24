#include "impls/nufft/variants/cuda_variants.hpp"

FFTARENA_MODULE(registry) {
  fftarena::nufft::add_baselines(registry, "cuda", "");
  fftarena::nufft::add_tiled(registry, "cuda", "");
}
