// Half of the ring is a path, so each parity's matrix is tridiagonal. Bisection finds its
// eigenvalues, and a twisted factorisation each vector, in time n^2 for all. The smallest positive
// eigenvalue is about (pi/n)^2, so finding it to double precision takes long double.

#include "impls/lattice/kernels/eigenbasis.hpp"

#include <limits>
#include <numeric>

#include "impls/lattice/kernels/folding.hpp"

namespace fftarena::kernels::lattice {
namespace {

using Wide = long double;

/// D'D on the vectors of one parity, in an orthonormal basis of nodes paired with their images.
struct Path {
  Path(int n, int parity) {
    // The path is ... 3, 1, 0, 2, 4 ... An odd vector is 0 on a node that is its own image.
    for (int place = 0; place < half_length(n); ++place) {
      const int node = ring_node((place + n - half_length(n) / 2) % n, n);
      if (parity == 0 || mirror(node, n) != node) {
        nodes.push_back(node);
        lengths.push_back(mirror(node, n) == node ? 1 : std::sqrt(Wide{2}));
      }
    }
    diagonal.resize(nodes.size());
    links.resize(nodes.size() + 1);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const int place = ring_place(nodes[i], n);
      for (const int link : {(place + n - 1) % n, place}) {
        const int other = ring_node(link == place ? (place + 1) % n : link, n);
        const Wide weight = link_weight(link, n);
        diagonal[i] += weight;
        if (other == mirror(nodes[i], n)) {
          diagonal[i] += parity == 0 ? -weight : weight;
        } else if (i > 0 && (other == nodes[i - 1] || other == mirror(nodes[i - 1], n))) {
          links[i] -= weight * lengths[i] / lengths[i - 1];
        }
      }
    }
  }

  std::vector<int> nodes;
  /// The norm of each basis vector before scaling: sqrt 2, or 1 for a node that is its own image.
  std::vector<Wide> lengths;
  std::vector<Wide> diagonal;
  /// Entry (i - 1, i). The first and the last are 0.
  std::vector<Wide> links;
};

/// Bisects for all eigenvalues at once, by Sturm counts of negative pivots. A pivot of 0 makes the
/// next one minus infinity, which still counts correctly.
std::vector<double> bisect(const Path& path) {
  const int size = static_cast<int>(path.nodes.size());
  // The eigenvalues lie between 0 and 4.
  std::vector<double> middles(size, 2);
  for (int step = 0; step < std::numeric_limits<double>::digits; ++step) {
    std::vector<double> pivots(size, 1);
    std::vector<double> below(size, 0);
    for (int i = 0; i < size; ++i) {
      const auto diagonal = static_cast<double>(path.diagonal[i]);
      const auto square = static_cast<double>(path.links[i] * path.links[i]);
      FFTARENA_SIMD
      for (int j = 0; j < size; ++j) {
        pivots[j] = diagonal - middles[j] - square / pivots[j];
        below[j] += pivots[j] < 0 ? 1 : 0;
      }
    }
    for (int j = 0; j < size; ++j) {
      middles[j] += std::ldexp(below[j] >= size - j ? -1 : 1, -step);
    }
  }
  return middles;
}

/// One step of Rayleigh quotient iteration, from the row where the vector is largest.
std::vector<Wide> refine(const Path& path, Wide& value) {
  const int size = static_cast<int>(path.nodes.size());
  const auto pivot = [&](int row, Wide link, Wide last) {
    const Wide exact = path.diagonal[row] - value - link * link / last;
    return exact == 0 ? Wide{1e-40} : exact;
  };
  std::vector<Wide> down(size);
  std::vector<Wide> up(size);
  for (int i = 0, j = size - 1; i < size; ++i, --j) {
    down[i] = pivot(i, path.links[i], i > 0 ? down[i - 1] : 1);
    up[j] = pivot(j, path.links[j + 1], i > 0 ? up[j + 1] : 1);
  }
  const auto residual = [&](int i) { return down[i] + up[i] - (path.diagonal[i] - value); };
  int twist = 0;
  for (int i = 1; i < size; ++i) {
    twist = std::abs(residual(i)) < std::abs(residual(twist)) ? i : twist;
  }
  std::vector<Wide> vector(size, 1);
  for (int i = twist - 1; i >= 0; --i) {
    vector[i] = -path.links[i + 1] * vector[i + 1] / down[i];
  }
  for (int i = twist + 1; i < size; ++i) {
    vector[i] = -path.links[i] * vector[i - 1] / up[i];
  }
  const Wide square = std::inner_product(vector.begin(), vector.end(), vector.begin(), Wide{0});
  value += residual(twist) / square;
  for (Wide& element : vector) {
    element /= std::sqrt(square);
  }
  return vector;
}

}  // namespace

Eigenbasis eigenbasis(int n, int parity) {
  const Path path(n, parity);
  Eigenbasis basis{bisect(path), {}};
  basis.vectors.resize(basis.values.size(), std::vector<double>(half_length(n)));
#pragma omp parallel for if (n > 256)
  for (std::size_t j = 0; j < basis.values.size(); ++j) {
    Wide value = basis.values[j];
    refine(path, value);
    const std::vector<Wide> vector = refine(path, value);
    basis.values[j] = j + 1 == vector.size() && parity == 0 ? 0 : static_cast<double>(value);
    for (std::size_t i = 0; i < vector.size(); ++i) {
      basis.vectors[j][path.nodes[i]] = static_cast<double>(vector[i] / path.lengths[i]);
    }
  }
  return basis;
}

}  // namespace fftarena::kernels::lattice
