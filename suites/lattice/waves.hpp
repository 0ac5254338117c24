#pragma once

#include <vector>

#include "suites/lattice/files.hpp"

namespace fftarena::lattice {

/// A scenario's wave vectors, laid out as in `Buffers`. Its kind is not `file`, but its period may
/// be.
std::vector<double> generate_waves(const Scenario& scenario, const Files& files);

/// No phase can go through more periods than this, from one corner of the grid to another.
double most_periods(const Scenario& scenario, const Files& files);

}  // namespace fftarena::lattice
