#pragma once

#include "impls/nufft/common/pipeline.hpp"

namespace fftarena::nufft {

/// With `prunes`, a grid of three dimensions is transformed along its slowest axis, and across only
/// those planes that hold modes: two trips through memory in place of three.
std::unique_ptr<FineGrid> make_cufft_grid(const Spectrum& spectrum, bool prunes, Device& device);

}  // namespace fftarena::nufft
