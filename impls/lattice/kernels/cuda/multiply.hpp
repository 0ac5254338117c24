#pragma once

#include <fftarena/runtime/cuda.hpp>

#include "impls/lattice/kernels/products.hpp"

namespace fftarena::kernels::lattice {

/// Launches one kernel that does this product for all 24 parts.
template <class Real>
void multiply(const Product<Real>& product, cudaStream_t stream);

}  // namespace fftarena::kernels::lattice
