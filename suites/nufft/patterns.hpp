#pragma once

#include <array>

#include <fftarena/random.hpp>

#include "suites/nufft/scenario.hpp"

namespace fftarena::nufft {

/// Generated points, each a function of its number alone.
class Pattern {
 public:
  /// `distribution` is not `file`.
  Pattern(const Problem& problem, Distribution distribution, Size count, CounterRandom random);

  /// In half periods, so within [-1, 1]. Entries past the problem's rank are unused.
  [[nodiscard]] std::array<double, max_axes> at(Size point) const;

 private:
  [[nodiscard]] std::array<double, max_axes> on_spoke(Size point) const;
  [[nodiscard]] std::array<double, max_axes> on_spiral(Size point) const;

  const Problem& problem_;
  Distribution distribution_;
  Size count_;
  CounterRandom random_;
  /// The longest axis, and the angle by which the seed turns spokes and spirals.
  Size longest_;
  double rotation_;
};

}  // namespace fftarena::nufft
