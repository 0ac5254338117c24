#pragma once

#include <fftarena/module.hpp>

namespace fftarena::nufft {

/// These add our CUDA variants for the device of this name, with a prefix before each of their own.
void add_baselines(Registry& registry, const std::string& device, const std::string& prefix);
void add_tiled(Registry& registry, const std::string& device, const std::string& prefix);

}  // namespace fftarena::nufft
