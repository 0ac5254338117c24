#pragma once

#include <fftarena/lattice/variant.hpp>

namespace fftarena::lattice {

/// The peak rates of multiply-adds. The host's use all threads, and vectors as wide as `cpu` does.
Numbers host_ceilings();
Numbers device_ceilings(Device* device);

}  // namespace fftarena::lattice
