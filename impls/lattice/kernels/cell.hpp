#pragma once

#include <vector>

#include "impls/lattice/kernels/problem.hpp"

namespace fftarena::kernels::lattice {

/// The real Fourier series of the cell scaled to [0, 1]. There is a weight for each product of
/// three factors, one for each phase, from 1, cos phi, sin phi, cos 2 phi, sin 2 phi and so on up
/// to `order`. phi_1's factor varies fastest. Throws UsageError if the cell cannot be scaled.
std::vector<double> cell_weights(const double* samples, const Lengths& lengths, int order);

}  // namespace fftarena::kernels::lattice
