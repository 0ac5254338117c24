#pragma once

#include <complex>
#include <span>
#include <string>
#include <vector>

#include <fftarena/lattice/problem.hpp>

namespace fftarena::lattice {

/// c for each (k, j, i) from -order to order, with i the fastest.
using Harmonics = std::vector<std::complex<double>>;

/// By FFTW, on the host: a cell is small, and changes seldom.
Harmonics cell_harmonics(const Problem& problem, std::span<const double> samples);

/// The same sum of gratings with real weights, for products of 1, cos phi, sin phi, cos 2 phi,
/// sin 2 phi and so on, one for each phase. phi_1's factor is the fastest.
std::vector<double> real_weights(const Problem& problem, Harmonics harmonics);

std::string fftw_release();

}  // namespace fftarena::lattice
