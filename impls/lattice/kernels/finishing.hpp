#pragma once

#include "impls/lattice/kernels/nodes.hpp"
#include "impls/lattice/kernels/plan.hpp"

namespace fftarena::kernels::lattice {

/// The outputs of fftarena_lattice_finish at one node, once the field's extremes are known.
template <class Real>
struct Finishing {
  Finishing(const Problem& problem, const void* values, const fftarena_lattice_finishing& request)
      : field(static_cast<const Real*>(values)),
        arrays(request),
        n(extents(problem.fine_grid())),
        iso(static_cast<Real>(request.iso)),
        band(static_cast<Real>(request.band)),
        start(static_cast<Real>(request.range[0])),
        span(static_cast<Real>(request.range[1] - request.range[0])) {}

  FFTARENA_HOST_DEVICE void finish(Node node, Real min, Real max) const {
    bool is_inside = true;
    FFTARENA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      is_inside = is_inside && node[axis] > 0 && node[axis] < n[axis] - 1;
    }
    const Size i = position_of(node, n);
    const auto store = [i](void* array, Real value) {
      if (array != nullptr) {
        static_cast<Real*>(array)[i] = value;
      }
    };
    const Real s = field[i];
    // A constant field gives 0, and a NaN stays a NaN.
    const Real v = (s - min) / (max > min ? max - min : 1);
    if (arrays.filled != nullptr) {
      store(arrays.filled, s * static_cast<const Real*>(arrays.fill)[i]);
    }
    store(arrays.normalised, v);
    store(arrays.ranged, start + span * v);
    store(arrays.bordered, is_inside ? v : 0);
    if (arrays.mask != nullptr) {
      arrays.mask[i] = is_inside && (v < iso ? iso - v : v - iso) <= band;
    }
  }

  const Real* field;
  fftarena_lattice_finishing arrays;
  Node n;
  Real iso;
  Real band;
  Real start;
  Real span;
};

}  // namespace fftarena::kernels::lattice
