#pragma once

#include <functional>
#include <vector>

#include <fftarena/suite.hpp>

#include "suites/lattice/files.hpp"

namespace fftarena::lattice {

/// One input. The waves are rounded to the working precision.
struct Data {
  std::vector<double> cell;
  std::vector<double> waves;
  /// At a position in the fine grid, which is too large to keep once more.
  std::function<double(Size)> fill;
};

/// The main input is the scenario's. The other has the same sizes, but noise for its cell and fill,
/// and noisy waves that vary along every axis, so that nothing about a preset can be assumed.
Data make_data(const Scenario& scenario, const Files& files, std::uint64_t seed, Input input);

}  // namespace fftarena::lattice
