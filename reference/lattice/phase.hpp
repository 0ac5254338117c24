#pragma once

#include <span>
#include <string>

#include "reference/lattice/grid.hpp"

namespace fftarena::reference::lattice {

/// Each axis has at least 4 nodes.
struct Grid {
  Lengths lengths = {};
  std::array<double, 3> spacing = {1, 1, 1};
};

/// A wave vector K at each node: its components along z, y and x.
using Wave = std::array<std::span<const double>, 3>;

struct Phase {
  Field values;
  /// |D phi - K|^2 and |K|^2.
  double misfit = 0;
  double wave = 0;
};

/// The phi of zero mean that minimises the sum over the axes of |D_a phi - K_a|^2. D takes central
/// differences inside, and one-sided ones at both ends. The error is about `tolerance` times the
/// largest value.
Phase least_squares_phase(const Grid& grid, const Wave& wave, double tolerance);

std::string fftw_release();

}  // namespace fftarena::reference::lattice
