#pragma once

#include <functional>

#include "reference/nufft/turns.hpp"

namespace fftarena::reference::nufft {

inline constexpr int widest_window = 24;

/// A kernel of `width` cells, as a function of the distance in cells.
template <class Real>
struct Window {
  int width = 0;
  std::function<Real(Real)> at;
};

/// Points on a periodic grid in C order. With u a point's place in cells, it touches the `width`
/// cells from ceil(u - width / 2) of each axis.
template <class Real>
struct Gridding {
  const PerAxis<Turns>& points;
  std::vector<Index> lengths;
  Window<Real> window;

  /// g[l] = sum_j c[j] window(l - u_j)
  [[nodiscard]] Values<Real> spread(const Values<Real>& strengths) const;
  /// c[j] = sum_l g[l] window(l - u_j)
  [[nodiscard]] Values<Real> interpolate(const Values<Real>& grid) const;
};

}  // namespace fftarena::reference::nufft
