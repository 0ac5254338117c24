#pragma once

#include <fftarena/runtime/host_device.hpp>

#include "impls/lattice/kernels/problem.hpp"

namespace fftarena::kernels::lattice {

/// Indices or lengths along z, y and x.
using Node = Array<int, 3>;

inline Node extents(const Lengths& lengths) {
  return {
      {static_cast<int>(lengths[0]), static_cast<int>(lengths[1]), static_cast<int>(lengths[2])}};
}

FFTARENA_HOST_DEVICE inline Size volume(Node n) {
  return Size{n[0]} * n[1] * n[2];
}

FFTARENA_HOST_DEVICE inline Size position_of(Node node, Node n) {
  return (Size{node[0]} * n[1] + node[1]) * n[2] + node[2];
}

/// The inverse of `position_of`. A position past the grid's end gives a z of n[0] or more.
FFTARENA_HOST_DEVICE inline Node node_at(Size position, Node n) {
  const Size row = position / n[2];
  return {{static_cast<int>(row / n[1]), static_cast<int>(row % n[1]),
           static_cast<int>(position % n[2])}};
}

/// The two coarse nodes that a fine node lies between, on an axis of `n`, and the weight of `high`.
template <class Real>
struct Between {
  FFTARENA_HOST_DEVICE Between(int fine, int upsample, int n)
      : low(fine / upsample),
        high(low + 1 < n ? low + 1 : low),
        fraction(static_cast<Real>(fine % upsample) / static_cast<Real>(upsample)) {}

  int low;
  int high;
  Real fraction;
};

template <class Real>
FFTARENA_HOST_DEVICE Real mix(Real low, Real high, Real fraction) {
  return low + fraction * (high - low);
}

}  // namespace fftarena::kernels::lattice
