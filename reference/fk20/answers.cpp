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

}  // namespace fftarena::reference::fk20
