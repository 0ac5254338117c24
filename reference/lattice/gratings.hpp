#pragma once

#include <complex>

#include "reference/lattice/grid.hpp"

namespace fftarena::reference::lattice {

/// The coefficients c of the harmonics (i, j, k), each from -order to order. i goes with x, and is
/// the fastest here too.
struct Harmonics {
  int order = 0;
  std::vector<std::complex<double>> coefficients;
};

/// The forward DFT of the cell scaled to [0, 1], divided by the number of samples. The cell must
/// not be constant.
Harmonics cell_harmonics(const Field& cell, const Lengths& lengths, int order);

/// s = Re sum c exp(i (i phi_1 + j phi_2 + k phi_3)) on a grid `upsample` times as fine, whose node
/// X takes the trilinear value of each phase at min(X / upsample, n - 1).
Field sum_gratings(const Harmonics& harmonics, const std::array<Field, 3>& phases,
                   const Lengths& lengths, int upsample);

/// Interpolates `field` at a place within the grid, given in units of nodes.
double trilinear(const Field& field, const Lengths& lengths, const std::array<double, 3>& place);

}  // namespace fftarena::reference::lattice
