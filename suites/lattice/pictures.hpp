#pragma once

#include <filesystem>

#include "suites/lattice/judge.hpp"

namespace fftarena::lattice {

/// Draws the reference's lattice for the report, as uint8 arrays whose pixels are square:
/// `slice_z`, `slice_y` and `slice_x` hold 255 v on the middle planes, and `view` is the shaded
/// solid, on a background of 0. Returns the files, whose names begin with `stem`.
Strings save_pictures(const Problem& problem, const Judge& judge, const std::string& stem);

}  // namespace fftarena::lattice
