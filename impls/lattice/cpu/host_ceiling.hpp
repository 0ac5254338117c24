#pragma once

#include <fftarena/interface.hpp>

namespace fftarena::lattice {

/// Multiply-adds a second, on all threads, in vectors as wide as `cpu` uses.
Numbers host_ceilings();

}  // namespace fftarena::lattice
