#include "impls/lattice/variants/cuda_variants.hpp"

FFTARENA_MODULE(registry) {
  fftarena::lattice::add_cuda_variants(registry, "cuda", "");
}
