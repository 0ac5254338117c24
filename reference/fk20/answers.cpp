#include "reference/fk20/answers.hpp"

namespace fftarena::reference::fk20 {

Stage::Stage(Index length, int root)
    : forward_(root_of_unity(root, length), length),
      backward_(forward_.points[length - 1], length),
      scale_(Scalar(length).inverse()) {}

Scalars Stage::operator()(const Scalars& row) const {
  Scalars kept = backward_(row);
  kept.resize(row.size() / 2);
  for (Scalar& value : kept) {
    value = value * scale_;
  }
  return forward_(kept);
}

// With f the sum over m of X^(m cell) B_m(X), the remainder by X^cell - a is the sum of a^m B_m.
Scalars Cosets::quotients(const Scalars& polynomial, const Scalar& secret) const {
  const Scalars secret_powers = powers(secret, std::ssize(polynomial));
  Scalar whole;
  Scalars blocks(count / 2);
  for (Index i = 0; i < std::ssize(polynomial); ++i) {
    whole = whole + polynomial[i] * secret_powers[i];
    blocks[i / cell] = blocks[i / cell] + polynomial[i] * secret_powers[i % cell];
  }
  Scalars result = dft(blocks);
  for (Index c = 0; c < count; ++c) {
    result[c] = (whole - result[c]) * (secret_powers[cell] - dft.points[c]).inverse();
  }
  return result;
}

Scalars BlobCode::polynomial(const Scalars& blob) const {
  Scalars values = blob;
  reverse_bits<Scalar>(values);
  const Scalar scale = Scalar(elements).inverse();
  for (Scalar& value : values) {
    value = value * scale;
  }
  return backward_(values);
}

Scalars BlobCode::cells(const Scalars& polynomial) const {
  Scalars values = extended_(polynomial);
  reverse_bits<Scalar>(values);
  return values;
}

Scalar BlobCode::coset(Index index) const {
  return extended_.points[width * bit_reversed(index, 2 * width)];
}

Scalars BlobCode::interpolant(const Cell& cell) const {
  Scalars values = cell.values;
  reverse_bits<Scalar>(values);
  values = cell_backward_(values);
  const Index shift = bit_reversed(cell.index, 2 * width);
  for (Index j = 0; j < width; ++j) {
    values[j] = values[j] * cell_scale_ * extended_.points[-shift * j & (2 * elements - 1)];
  }
  return values;
}

// Lagrange's formula in Y = X^64, whose values are the cells' interpolants.
Scalars BlobCode::recovered(std::span<const Cell> cells) const {
  cells = cells.first(width);
  Scalars polynomial(elements);
  for (const Cell& cell : cells) {
    Scalars basis(width);
    basis[0] = 1;
    Scalar at_own = 1;
    for (const Cell& other : cells) {
      if (other.index != cell.index) {
        const Scalar root = coset(other.index);
        at_own = at_own * (coset(cell.index) - root);
        for (Index m = width - 1; m >= 0; --m) {
          basis[m] = (m > 0 ? basis[m - 1] : 0) - root * basis[m];
        }
      }
    }
    const Scalar scale = at_own.inverse();
    const Scalars low = interpolant(cell);
    for (Index i = 0; i < elements; ++i) {
      polynomial[i] = polynomial[i] + scale * basis[i / width] * low[i % width];
    }
  }
  return polynomial;
}

}  // namespace fftarena::reference::fk20
