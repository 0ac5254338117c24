#pragma once

// The planner's estimate of a launch's time, in microseconds on an H100.

#include <span>

#include "impls/fft/kernels/mixed/tile.hpp"

namespace fftarena::kernels::fft::mixed {

Demand demand_of(const Pass& pass, const Situation& situation);
double time_of(std::span<const Demand> passes, const Block& block, int sm_count);

/// The copies of the data that it costs if a slab takes this share of what may stay in L2.
double crowding(double fullness, bool is_ring);

/// Hardly any route is faster if it has so many passes, of which `joined` share a launch with the
/// next.
double least_time(Size data_bytes, int passes, int joined, int sm_count);

}  // namespace fftarena::kernels::fft::mixed
