#pragma once

// Answers in scalar arithmetic. A point of G1 is represented by its discrete logarithm.

#include "reference/fk20/scalar.hpp"

namespace fftarena::reference::fk20 {

/// The stage, on one row.
class Stage {
 public:
  Stage(Index length, int root);

  Scalars operator()(const Scalars& row) const;

 private:
  Dft forward_;
  Dft backward_;
  Scalar scale_;
};

/// The cosets where X^cell is each power of a root of unity of order 2 coefficients / cell.
struct Cosets {
  Cosets(Index coefficients, Index cell_size, int root)
      : cell(cell_size), count(2 * coefficients / cell), dft(root_of_unity(root, count), count) {}

  /// For each coset, the quotient of a polynomial by X^cell - a, at a secret that lies in none.
  [[nodiscard]] Scalars quotients(const Scalars& polynomial, const Scalar& secret) const;

  Index cell;
  Index count;
  Dft dft;
};

/// One of a blob's 128 cells, of 64 values.
struct Cell {
  Index index = 0;
  Scalars values;
};

/// Between a blob's 4096 elements, its polynomial, and the 8192 elements of its cells.
class BlobCode {
 public:
  [[nodiscard]] Scalars polynomial(const Scalars& blob) const;
  /// The first half of the cells is the blob.
  [[nodiscard]] Scalars cells(const Scalars& polynomial) const;
  /// The value of X^64 on a cell.
  [[nodiscard]] Scalar coset(Index index) const;
  /// The polynomial of degree below 64 through a cell.
  [[nodiscard]] Scalars interpolant(const Cell& cell) const;
  /// The polynomial through the first 64 cells, whose indices differ.
  [[nodiscard]] Scalars recovered(std::span<const Cell> cells) const;

 private:
  static constexpr Index elements = 4096;
  static constexpr Index width = 64;

  Dft backward_{root_of_unity(7, elements).inverse(), elements};
  Dft extended_{root_of_unity(7, 2 * elements), 2 * elements};
  Dft cell_backward_{root_of_unity(7, width).inverse(), width};
  Scalar cell_scale_ = Scalar(width).inverse();
};

/// The bit-reversal permutation. The number of values is a power of two.
template <class Value>
void reverse_bits(std::span<Value> values) {
  for (Index i = 0; i < std::ssize(values); ++i) {
    if (const Index j = bit_reversed(i, std::ssize(values)); i < j) {
      std::swap(values[i], values[j]);
    }
  }
}

}  // namespace fftarena::reference::fk20
