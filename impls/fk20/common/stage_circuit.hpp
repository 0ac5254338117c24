#pragma once

#include <fftarena/sizes.hpp>

#include "impls/fk20/common/circuit.hpp"

namespace fftarena::fk20 {

/// The stage, with no product that depends on another.
Circuit stage_circuit(Size length, int root);

/// The discrete Fourier transform of length / 2 inputs and as many zeros, in radix 2.
Circuit padded_dft_circuit(Size length, int root);

}  // namespace fftarena::fk20
