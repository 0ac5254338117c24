#include <fftarena/module.hpp>

#include "impls/nufft/variants/library_variant.hpp"

FFTARENA_MODULE(registry) {
  using namespace fftarena::nufft;
  registry.add(std::make_shared<LibraryVariant>(fftarena::VariantInfo{
      .name = "cpu",
      .description = "Threads on tiles of their own, and FFTW pruned to the modes",
      .settings = {
          bin_setting(),
          subproblem_setting(),
          members_setting(),
          widening_setting(),
          {"vectors",
           "auto",
           "The bytes in a vector: SSE2, AVX2 or AVX-512",
           {"auto", "16", "32", "64"}},
          {"effort", "estimate", "How FFTW plans when it is timed", {"estimate", "measure"}}}}));
}
