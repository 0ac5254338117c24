#include <fftarena/module.hpp>

#include "impls/fk20/fast/fast.hpp"
#include "impls/fk20/schedules/schedules.hpp"

FFTARENA_MODULE(registry) {
  for (const auto& variant : fftarena::fk20::schedule_variants()) {
    registry.add(variant);
  }
  registry.add(fftarena::fk20::fast_variant());
}
