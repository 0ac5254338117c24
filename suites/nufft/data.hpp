#pragma once

#include <complex>
#include <vector>

#include <fftarena/suite.hpp>

#include "suites/nufft/files.hpp"

namespace fftarena::nufft {

/// One input of a problem, already rounded to its precision.
struct Data {
  /// A vector for each axis. There are no targets but in type 3.
  std::vector<std::vector<double>> points;
  std::vector<std::vector<double>> targets;
  std::vector<std::complex<double>> values;
};

/// The main input has the user's arrays. The other has other values on other points: generated ones
/// from another stream, and the user's mirrored and in reverse order.
Data make_data(const Scenario& scenario, const Files& files, std::uint64_t seed, Input input);

/// Half the distance from the least coordinate to the greatest.
double half_width(const std::vector<double>& coordinates);

}  // namespace fftarena::nufft
