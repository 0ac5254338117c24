#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

#include <fftarena/suite.hpp>

#include "suites/nufft/files.hpp"

namespace fftarena::nufft {

/// A vector of coordinates for each axis.
using Axes = std::vector<std::vector<double>>;
using Values = std::vector<std::complex<double>>;

/// Only type 3 has targets.
struct Geometry {
  Axes points;
  Axes targets;
};

/// One input of a problem, already rounded to its precision.
struct Data {
  std::shared_ptr<const Geometry> geometry;
  Values values;
};

/// The main input has the user's arrays. The other has other values on other points: generated ones
/// from another stream, and the user's mirrored and in reverse order.
Data make_data(const Scenario& scenario, const Files& files, std::uint64_t seed, Input input);

/// Rounds to the problem's precision.
inline double rounded(const Problem& problem, long double value) {
  return problem.precision == Precision::f32 ? static_cast<float>(value)
                                             : static_cast<double>(value);
}

inline std::span<const double> reals_of(const Values& values) {
  return {reinterpret_cast<const double*>(values.data()), 2 * values.size()};
}

/// Half the distance from the least coordinate to the greatest.
double half_width(const std::vector<double>& coordinates);

}  // namespace fftarena::nufft
