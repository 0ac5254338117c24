#pragma once

// The pipeline's simple steps, on a device. All queue their work on its stream.

#include "impls/nufft/common/mode_map.hpp"

namespace fftarena::nufft {

/// Between the modes and their cells: from the grid after spreading, and to it before
/// interpolating.
template <class Real>
void deconvolve(const ModeMap<Real>& map, Direction direction, const void* from, void* to,
                Device& device);

/// As in Backend. The first waits for the device.
Interval find_interval(Precision precision, const void* coordinates, Size count, Device& device);
void tabulate_factors(Precision precision, const Type3Factors& factors, void* table, Size count,
                      Device& device);
void multiply_values(Precision precision, const void* values, const void* factors, void* products,
                     Size count, Device& device);

}  // namespace fftarena::nufft
