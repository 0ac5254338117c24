#pragma once

// The planner's estimate of a launch's time. A demand is in microseconds of one SM of an H100.

#include "impls/fft/kernels/mixed/tile.hpp"

namespace fftarena::kernels::fft::mixed {

Demand demand_of(const Pass& pass, const Situation& situation);
Demand operator+(const Demand& a, const Demand& b);

/// Of a launch, in microseconds.
double time_of(const Demand& demand, const Block& block, int sm_count);

/// The share by which a launch is slower if its slab takes this share of what L2 may hold.
double crowding(double fullness, bool is_ring);

/// No route is faster if it has so many passes, of which `joined` share a launch with the next.
double least_time(Size data_bytes, int passes, int joined, int sm_count);

}  // namespace fftarena::kernels::fft::mixed
