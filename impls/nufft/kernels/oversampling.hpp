#pragma once

#include "impls/nufft/kernels/fine_grid.hpp"

namespace fftarena::kernels::nufft {

/// The library's kernel on a backend: wider than the usual one where a smaller fine grid is worth
/// that. It needs no device.
Kernel chosen_kernel(const Problem& problem, const Tuning& tuning, int backend);

}  // namespace fftarena::kernels::nufft
