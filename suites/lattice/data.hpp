#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <fftarena/array_workload.hpp>

#include "suites/lattice/files.hpp"

namespace fftarena::lattice {

/// The inputs that stay the same from one execution to the next.
struct Setup {
  std::vector<double> cell;
  /// The fill at a position in the fine grid. It is a function, to save a copy of that large array.
  std::function<double(Size)> fill;
};

/// One input. The waves are rounded to the working precision.
struct Data {
  std::shared_ptr<const Setup> setup;
  std::vector<double> waves;
};

/// In this suite, a TestVector's `setup` points to a Setup.
inline const std::vector<double>& cell_of(const TestVector& vector) {
  return static_cast<const Setup*>(vector.setup())->cell;
}

/// The main input is the scenario's. The other has the same sizes, but noise for its cell and fill,
/// and noisy waves that vary along every axis, so that nothing about a preset can be assumed.
Data make_data(const Scenario& scenario, const Files& files, std::uint64_t seed, Input input);

}  // namespace fftarena::lattice
