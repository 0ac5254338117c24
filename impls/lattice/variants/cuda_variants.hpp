#pragma once

#include <fftarena/module.hpp>

namespace fftarena::lattice {

/// Registers the CUDA variants for the named device, with `prefix` before each variant's name.
void add_cuda_variants(Registry& registry, const std::string& device, const std::string& prefix);
/// The same for all but `direct`.
void add_baselines(Registry& registry, const std::string& device, const std::string& prefix);

}  // namespace fftarena::lattice
