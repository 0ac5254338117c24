#pragma once

#include <functional>

#include "suites/nufft/judge.hpp"

namespace fftarena::nufft {

/// Whether a problem is small enough to afford a reference answer for each hard input.
bool is_small(const Problem& problem);

/// What hard inputs are made from.
struct Ingredients {
  const Problem& problem;
  std::uint64_t seed;
  /// Noise on the main input's points, and on other points.
  const Judge& second;
  Data elsewhere;
  /// The second input times a power of two, or zero.
  std::function<TrialInput(double factor)> scaled_noise;
};

/// The families that fit a problem. docs/nufft.md describes them.
std::vector<HardInput> make_hard_inputs(const Ingredients& ingredients);

}  // namespace fftarena::nufft
