#pragma once

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

/// The least traffic that a problem takes, by ceiling, for a variant that keeps its data in
/// `residence` and computes on a device or not.
Numbers least_work(const Problem& problem, Residence residence, bool uses_device);

/// The conventional count for throughput: 5 N log2 N for each complex transform, half for real.
double nominal_flops(const Problem& problem);

}  // namespace fftarena::fft
