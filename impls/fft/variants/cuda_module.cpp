#include <fftarena/module.hpp>

#include "impls/fft/variants/variants.hpp"

FFTARENA_MODULE(registry) {
  registry.add(fftarena::fft::make_cufft());
  registry.add(fftarena::fft::make_decomposed_baseline());
  registry.add(fftarena::fft::make_decomposed("", "cuda"));
  registry.add(fftarena::fft::make_fused("", "cuda"));
}
