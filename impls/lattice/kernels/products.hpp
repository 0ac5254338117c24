#pragma once

// The direct solve. A is a Kronecker sum, so in each axis's eigenvectors it is diagonal. Each of
// six matrix products takes the slowest axis of every part, and makes it the fastest:
//
//     out[row][j] = sum over k of in[k][row] matrix[k][j]
//
// The first three transform to the eigenvector basis, and the third also divides by the
// eigenvalues. The last three transform back.

#include "impls/lattice/kernels/folding.hpp"
#include "impls/lattice/kernels/plan.hpp"

namespace fftarena::kernels::lattice {

inline constexpr int product_count = 6;

/// Matrices are padded with zeros to a multiple of this, so that no tile reaches past one.
inline constexpr int matrix_padding = 64;

/// Where the matrices and eigenvalues lie in one table, counted in reals.
struct TableLayout {
  explicit TableLayout(const Lengths& grid);

  Node sides;
  /// The padded side of an axis's matrices.
  Node pitches = {};
  /// The offset of each product's even matrix. The odd one follows it.
  Array<Size, product_count> matrices = {};
  /// The offset of each axis's even eigenvalues, before the odd ones. They are padded with
  /// infinity.
  Array<Size, 3> eigenvalues = {};
  Size size = 0;
};

template <class Real>
std::vector<Real> make_table(const Problem& problem);

template <class Real>
struct Product {
  Product(const TableLayout& table_layout, const void* whole_table, int number, const void* from,
          void* to)
      : layout(table_layout),
        table(static_cast<const Real*>(whole_table)),
        matrices(table + layout.matrices[number]),
        in(static_cast<const Real*>(from)),
        out(static_cast<Real*>(to)),
        axis(number % 3),
        length(layout.sides[axis]),
        pitch(layout.pitches[axis]),
        rows(static_cast<int>(volume(layout.sides) / length)),
        divides(number == 2) {}

  [[nodiscard]] FFTARENA_HOST_DEVICE Size part_start(int part) const {
    return Size{part} * rows * length;
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE const Real* matrix(int part) const {
    return matrices + Size{parity(part, axis)} * pitch * pitch;
  }

  [[nodiscard]] FFTARENA_HOST_DEVICE const Real* eigenvalues(int part, int along) const {
    return table + layout.eigenvalues[along] + parity(part, along) * layout.pitches[along];
  }

  /// In the product that divides: what z and y add to the eigenvalues of x.
  [[nodiscard]] FFTARENA_HOST_DEVICE Real row_eigenvalue(int part, int row) const {
    return eigenvalues(part, 0)[row / layout.sides[1]] +
           eigenvalues(part, 1)[row % layout.sides[1]];
  }

  TableLayout layout;
  const Real* table;
  const Real* matrices;
  const Real* in;
  Real* out;
  int axis;
  int length;
  int pitch;
  int rows;
  bool divides;
};

/// The memory of a direct solve. The products alternate between two sets of parts.
template <class Real, class Given>
class DirectSolve {
 public:
  DirectSolve(Context& context, const Problem& problem)
      : problem_(problem),
        layout_(problem.grid),
        parts_{Buffer::scratch(context, parts_bytes(problem)),
               Buffer::scratch(context, parts_bytes(problem))},
        table_(Buffer::copy_of(context, make_table<Real>(problem))) {}

  [[nodiscard]] Folding<Real, Given> folding(const Arrays& arrays) const {
    return {problem_, arrays.waves, parts_[0].data(), arrays.phases};
  }

  [[nodiscard]] Product<Real> product(int i) const {
    return {layout_, table_.data(), i, parts_[i % 2].data(), parts_[1 - i % 2].data()};
  }

 private:
  Problem problem_;
  TableLayout layout_;
  std::array<Buffer, 2> parts_;
  Buffer table_;
};

}  // namespace fftarena::kernels::lattice
