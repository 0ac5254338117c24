#include "impls/lattice/kernels/products.hpp"

#include <limits>

#include "impls/lattice/kernels/eigenbasis.hpp"

namespace fftarena::kernels::lattice {

TableLayout::TableLayout(const Lengths& grid) : sides(part_extents(grid)) {
  for (int axis = 0; axis < 3; ++axis) {
    const Size pitch = round_up(sides[axis], matrix_padding);
    pitches[axis] = static_cast<int>(pitch);
    matrices[axis] = size;
    matrices[axis + 3] = size + 2 * pitch * pitch;
    eigenvalues[axis] = size + 4 * pitch * pitch;
    size = eigenvalues[axis] + 2 * pitch;
  }
}

template <class Real>
std::vector<Real> make_table(const Problem& problem) {
  const TableLayout layout(problem.grid);
  std::vector<Real> table(layout.size);
  for (int axis = 0; axis < 3; ++axis) {
    const auto n = static_cast<int>(problem.grid[axis]);
    const Size pitch = layout.pitches[axis];
    for (int parity = 0; parity < 2; ++parity) {
      const Eigenbasis basis = eigenbasis(n, parity);
      Real* there = &table[layout.matrices[axis] + parity * pitch * pitch];
      Real* back = &table[layout.matrices[axis + 3] + parity * pitch * pitch];
      Real* values = &table[layout.eigenvalues[axis] + parity * pitch];
      std::fill_n(values, pitch, std::numeric_limits<Real>::infinity());
      for (Size mode = 0; mode < std::ssize(basis.values); ++mode) {
        values[mode] = static_cast<Real>(basis.values[mode] * axis_weight(problem, axis));
        for (int node = 0; node < half_length(n); ++node) {
          // One mode decays exponentially from the ends. Its tail is cut, as subnormals are slow.
          const double exact = basis.vectors[mode][node];
          const auto element = static_cast<Real>(std::abs(exact) < 1e-20 ? 0 : exact);
          back[mode * pitch + node] = element;
          // Folding counts a node twice if it is its own image.
          there[node * pitch + mode] = mirror(node, n) == node ? element / 2 : element;
        }
      }
    }
  }
  return table;
}

template std::vector<float> make_table(const Problem& problem);
template std::vector<double> make_table(const Problem& problem);

}  // namespace fftarena::kernels::lattice
