#pragma once

#include <fftarena/command.hpp>

namespace fftarena::nufft {

/// `fftarena advise nufft CASE`.
Command advise_command();

}  // namespace fftarena::nufft
