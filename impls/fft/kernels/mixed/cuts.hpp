#pragma once

#include "impls/fft/kernels/mixed/layout.hpp"

namespace fftarena::kernels::fft::mixed {

/// The parts of a transform's axes, divided among passes.
struct Cuts {
  std::vector<Part> parts;
  /// How many parts are done before each pass, and after the last.
  std::vector<int> stops;

  bool operator==(const Cuts&) const = default;
};

/// Adds the ways that are not in `found` yet. Each pass takes the next axes while they fit in
/// `capacity` elements, with room for runs of `run` neighbours in memory. It then ends, or takes as
/// large a part of one more axis as fits.
void add_cuts(const Transform& transform, Size capacity, Size run, std::vector<Cuts>& found);

}  // namespace fftarena::kernels::fft::mixed
