#pragma once

#include "impls/nufft/common/pipeline.hpp"

namespace fftarena::nufft {

/// `flags` are for FFTW's planner.
std::unique_ptr<FineGrid> make_fftw_grid(const Spectrum& spectrum, int threads, unsigned flags);

}  // namespace fftarena::nufft
