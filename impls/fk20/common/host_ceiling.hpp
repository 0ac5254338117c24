#pragma once

#include <fftarena/interface.hpp>

namespace fftarena::fk20 {

/// The rate of blst's product on all threads. That is the fastest that we know, and gives all
/// variants on the host one floor.
Numbers host_ceilings();

}  // namespace fftarena::fk20
