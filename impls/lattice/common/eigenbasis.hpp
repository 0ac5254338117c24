#pragma once

#include <vector>

namespace fftarena::lattice {

/// The even or the odd eigenvectors of D'D on one axis, each of length 1.
struct Eigenbasis {
  /// Descending, so that a sum of modes ends with its largest terms and rounds the least. The last
  /// even one is exactly 0.
  std::vector<double> values;
  /// For each of them, its first `half_length(n)` nodes.
  std::vector<std::vector<double>> vectors;
};

Eigenbasis eigenbasis(int n, int parity);

}  // namespace fftarena::lattice
