#pragma once

#include <memory>
#include <vector>

#include <fftarena/nufft/variant.hpp>

namespace fftarena::nufft {

/// Our variants for CUDA, on the back end of this name, with a prefix before each of their own.
std::vector<std::shared_ptr<Variant>> device_variants(const std::string& device,
                                                      const std::string& prefix);

}  // namespace fftarena::nufft
