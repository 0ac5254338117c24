#pragma once

#include <vector>

#include <fftarena/fft/problem.hpp>

namespace fftarena::fft {

/// Up to `most` larger shapes that are worth timing in a problem's place, the likeliest to win
/// first. No axis shrinks, and an axis of length 1 stays.
std::vector<std::vector<Size>> padded_shapes(const Problem& problem, Size most);

}  // namespace fftarena::fft
