#pragma once

#include <fftarena/command.hpp>

namespace fftarena::fft {

/// `fftarena advise SHAPE`.
Command advise_command();

}  // namespace fftarena::fft
