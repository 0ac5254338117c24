#pragma once

// The ceiling `fp_product`, as the best of several readings.

#include <fftarena/device.hpp>

namespace fftarena::fk20 {

/// The rate of blst's product on all threads. It is the fastest that we know, and gives all host
/// variants the same floor.
Numbers host_ceilings();

/// The rate of a kernel that does nothing but our product.
Numbers device_ceilings(Device& device);

}  // namespace fftarena::fk20
