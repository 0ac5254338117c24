#pragma once

#include <string>

#include <fftarena/module.hpp>

namespace fftarena::lattice {

/// Our variants for CUDA, on the back end of this name, with a prefix before each of their own.
void add_device_variants(Registry& registry, const std::string& device, const std::string& prefix);

}  // namespace fftarena::lattice
