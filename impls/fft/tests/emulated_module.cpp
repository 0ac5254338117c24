#include <fftarena/module.hpp>

#include "impls/fft/variants.hpp"

FFTARENA_MODULE(registry) {
  registry.add(fftarena::fft::make_fused("emulated-fused", "mock"));
}
