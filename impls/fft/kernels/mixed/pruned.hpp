#pragma once

// The FFT between a grid and its lowest frequencies, as a NUFFT needs it. Each axis is a transform
// of its own, which reads or writes only that band. So no line of zeros is transformed, no
// frequency outside the bands is stored, and the frequencies' factors take no pass of their own.

#include "impls/fft/kernels/mixed/planner.hpp"

namespace fftarena::kernels::fft::mixed {

/// Both arrays are complex, and contiguous in C order, with the members first.
struct PrunedTransform {
  Precision precision;
  int sign;
  bool reads_grid;
  Size members;
  /// Slowest first. The lengths have no prime factor above `max_prime`, and are at least 2.
  std::vector<Size> lengths;
  std::vector<Band> bands;
};

/// Out of place. Throws Unsupported if no tile fits the device.
Route pruned_route(const PrunedTransform& pruned, const Limits& limits);

}  // namespace fftarena::kernels::fft::mixed
