#pragma once

#include <blst.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace fftarena::reference::fk20 {

using Index = std::int64_t;

/// A number modulo the group's order r.
class Scalar {
 public:
  using Bytes = std::array<std::uint8_t, 32>;

  Scalar() = default;
  Scalar(std::uint64_t value);
  /// Any value is reduced.
  static Scalar from_big_endian(const Bytes& bytes);
  static bool is_below_r(const Bytes& big_endian);

  [[nodiscard]] Bytes big_endian() const;
  [[nodiscard]] Bytes little_endian() const;

  Scalar operator+(const Scalar& other) const { return with(other, blst_fr_add); }
  Scalar operator-(const Scalar& other) const { return with(other, blst_fr_sub); }
  Scalar operator*(const Scalar& other) const { return with(other, blst_fr_mul); }
  bool operator==(const Scalar& other) const { return big_endian() == other.big_endian(); }
  [[nodiscard]] Scalar inverse() const;

 private:
  Scalar with(const Scalar& other,
              void (*operation)(blst_fr*, const blst_fr*, const blst_fr*)) const {
    Scalar result;
    operation(&result.value_, &value_, &other.value_);
    return result;
  }

  blst_fr value_{};
};

using Scalars = std::vector<Scalar>;

/// 1, x, x^2 and so on.
Scalars powers(const Scalar& x, Index count);

/// root^((r - 1) / order), for a power of two.
Scalar root_of_unity(int root, Index order);

/// The values of a polynomial at all the powers of a root of unity, whose order is a power of two.
class Dft {
 public:
  Dft(const Scalar& root, Index order) : points(powers(root, order)) {}

  /// Pads the coefficients with zeros up to the order.
  Scalars operator()(Scalars coefficients) const;

  Scalars points;
};

/// Among `count` positions, a power of two.
Index bit_reversed(Index position, Index count);

}  // namespace fftarena::reference::fk20
