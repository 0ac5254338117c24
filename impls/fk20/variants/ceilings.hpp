#pragma once

// The ceiling `fp_product`, as the best of several readings.

#include <fftarena/device.hpp>

namespace fftarena::fk20 {

/// The rate on all threads of blst's product, or of ours on AVX-512 IFMA if that is faster. It
/// gives all host variants the same floor.
Numbers host_ceilings();

/// The rate of a kernel that does nothing but our product.
Numbers device_ceilings(Device& device);

}  // namespace fftarena::fk20
