#include <fftarena/module.hpp>

#include "impls/fft/variants/variants.hpp"

FFTARENA_MODULE(registry) {
  registry.add(fftarena::fft::make_fftw());
  registry.add(fftarena::fft::make_decomposed_cpu());
}
