#pragma once

#include <fftarena/lattice/variant.hpp>

#include "impls/lattice/common/nodes.hpp"

namespace fftarena::lattice {

/// All that follows from the field, once its least and greatest values are known.
template <class Real>
struct Finishing {
  Finishing(const Problem& problem, const Buffers& all)
      : buffers(all),
        n(extents(problem.fine_grid())),
        iso(static_cast<Real>(problem.iso)),
        start(static_cast<Real>(problem.range[0])),
        span(static_cast<Real>(problem.range[1] - problem.range[0])) {}

  [[nodiscard]] FFTARENA_HOST_DEVICE const Real* field() const {
    return static_cast<const Real*>(buffers.field);
  }

  FFTARENA_HOST_DEVICE void finish(Node node, Real least, Real greatest) const {
    bool is_inside = true;
    FFTARENA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      is_inside = is_inside && node[axis] > 0 && node[axis] < n[axis] - 1;
    }
    const Size i = position_of(node, n);
    const Real s = field()[i];
    const Real v = greatest > least ? (s - least) / (greatest - least) : 0;
    static_cast<Real*>(buffers.filled)[i] = s * static_cast<const Real*>(buffers.fill)[i];
    static_cast<Real*>(buffers.normalised)[i] = v;
    static_cast<Real*>(buffers.ranged)[i] = start + span * v;
    static_cast<Real*>(buffers.bordered)[i] = is_inside ? v : 0;
    buffers.mask[i] = is_inside && (v < iso ? iso - v : v - iso) <= static_cast<Real>(wall);
  }

  Buffers buffers;
  Node n;
  Real iso;
  Real start;
  Real span;
};

}  // namespace fftarena::lattice
