#include "impls/lattice/common/device/variants.hpp"

FFTARENA_MODULE(registry) {
  fftarena::lattice::add_device_variants(registry, "cuda", "");
}
