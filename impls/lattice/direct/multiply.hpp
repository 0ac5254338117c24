#pragma once

#include <fftarena/cuda.hpp>

#include "impls/lattice/common/products.hpp"

namespace fftarena::lattice {

/// For all parts, in one kernel.
template <class Real>
void multiply(const Product<Real>& product, cudaStream_t stream);

}  // namespace fftarena::lattice
