#pragma once

#include <vector>

#include "suites/lattice/files.hpp"

namespace fftarena::lattice {

/// The wave vectors, laid out as in `Buffers`. The period may come from a file, but not the kind.
std::vector<double> generate_waves(const Scenario& scenario, const Files& files);

/// An upper bound on the periods that a phase goes through, between any two nodes.
double max_periods(const Scenario& scenario, const Files& files);

}  // namespace fftarena::lattice
