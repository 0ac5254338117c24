#pragma once

#include "impls/fft/variants/fftw/fftw_interface.hpp"

namespace fftarena::fft {

/// The FFTW that the build found.
const FftwInterface& linked_fftw();

Strings fftw_libraries();

}  // namespace fftarena::fft
