#pragma once

#include "impls/fk20/kernels/launcher.hpp"

namespace fftarena::kernels::fk20 {

/// From compressed points in host memory to affine ones in the backend's. Throws UsageError if one
/// is not in G1.
Buffer read_powers(Launcher& launcher, const void* g1_monomial, Size count);

}  // namespace fftarena::kernels::fk20
