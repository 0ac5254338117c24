#include <fftarena/module.hpp>

#include "impls/nufft/common/device/variants.hpp"

FFTARENA_MODULE(registry) {
  for (const auto& variant : fftarena::nufft::device_variants("mock", "emulated-")) {
    registry.add(variant);
  }
}
