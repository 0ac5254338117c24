#pragma once

#include <fftarena/fft/problem.hpp>

namespace fftarena::fft {

/// Whether two elements share a place. Throws UsageError where more than 2^22 elements interleave
/// so irregularly that each would have to be tried.
bool overlaps(const Layout& layout);

}  // namespace fftarena::fft
