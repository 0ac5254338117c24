#pragma once

#include <array>

#include <fftarena/lattice/variant.hpp>
#include <fftarena/memory.hpp>

#include "impls/lattice/common/products.hpp"

namespace fftarena::lattice {

/// The direct solve, on all threads.
class HostSolver {
 public:
  /// `problem` outlives it.
  HostSolver(const Problem& problem, const Buffers& buffers);

  /// From the waves.
  void set_right_sides() const;
  /// Into the phases.
  void solve() const;

 private:
  const Problem& problem_;
  Buffers buffers_;
  TableLayout layout_;
  HostMemory table_;
  std::array<HostMemory, 2> parts_;
};

}  // namespace fftarena::lattice
