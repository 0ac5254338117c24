#pragma once

#include <vector>

namespace fftarena::kernels::lattice {

/// The even or the odd eigenvectors of D'D on one axis, each of length 1.
struct Eigenbasis {
  /// In descending order, so that a sum over modes adds its largest terms last, which loses the
  /// fewest digits. The last even eigenvalue is exactly 0.
  std::vector<double> values;
  /// Each eigenvector's first `half_length(n)` elements.
  std::vector<std::vector<double>> vectors;
};

Eigenbasis eigenbasis(int n, int parity);

}  // namespace fftarena::kernels::lattice
