#pragma once

#include <fftarena/runtime/sizes.hpp>

#include "impls/fk20/kernels/circuit/circuit.hpp"

namespace fftarena::kernels::fk20 {

/// The stage, with no product that depends on another.
Circuit stage_circuit(Size length, int root);

/// The discrete Fourier transform of length / 2 inputs and as many zeros, in radix 2.
Circuit padded_dft_circuit(Size length, int root);

}  // namespace fftarena::kernels::fk20
