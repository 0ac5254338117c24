#include "reference/fk20/scalar.hpp"

#include <algorithm>
#include <bit>

namespace fftarena::reference::fk20 {

Scalar::Scalar(std::uint64_t value) {
  blst_fr_from_uint64(&value_, std::array<std::uint64_t, 4>{value}.data());
}

Scalar Scalar::from_big_endian(const Bytes& bytes) {
  blst_scalar reduced;
  blst_scalar_from_be_bytes(&reduced, bytes.data(), bytes.size());
  Scalar result;
  blst_fr_from_scalar(&result.value_, &reduced);
  return result;
}

bool Scalar::is_below_r(const Bytes& big_endian) {
  blst_scalar plain;
  blst_scalar_from_bendian(&plain, big_endian.data());
  return blst_scalar_fr_check(&plain);
}

Scalar::Bytes Scalar::little_endian() const {
  blst_scalar plain;
  blst_scalar_from_fr(&plain, &value_);
  return std::to_array(plain.b);
}

Scalar::Bytes Scalar::big_endian() const {
  Bytes bytes = little_endian();
  std::ranges::reverse(bytes);
  return bytes;
}

Scalar Scalar::inverse() const {
  Scalar result;
  blst_fr_eucl_inverse(&result.value_, &value_);
  return result;
}

Scalars powers(const Scalar& x, Index count) {
  Scalars result(count, 1);
  for (Index i = 1; i < count; ++i) {
    result[i] = result[i - 1] * x;
  }
  return result;
}

Scalar root_of_unity(int root, Index order) {
  const Scalar::Bytes exponent = (Scalar(0) - 1).little_endian();
  Scalar result = 1;
  for (int bit = 255; bit >= std::countr_zero(static_cast<std::uint64_t>(order)); --bit) {
    result = result * result * ((exponent[bit / 8] >> bit % 8 & 1) != 0 ? root : 1);
  }
  return result;
}

Scalars Dft::operator()(Scalars coefficients) const {
  const Index order = std::ssize(points);
  coefficients.resize(order);
  Scalars values(order);
  for (Index i = 0; i < order; ++i) {
    values[bit_reversed(i, order)] = coefficients[i];
  }
  for (Index half = 1; half < order; half *= 2) {
    for (Index start = 0; start < order; start += 2 * half) {
      for (Index k = 0; k < half; ++k) {
        const Scalar even = values[start + k];
        const Scalar odd = values[start + half + k] * points[k * (order / 2 / half)];
        values[start + k] = even + odd;
        values[start + half + k] = even - odd;
      }
    }
  }
  return values;
}

Index bit_reversed(Index position, Index count) {
  Index result = 0;
  for (; count > 1; count /= 2, position /= 2) {
    result = 2 * result + position % 2;
  }
  return result;
}

}  // namespace fftarena::reference::fk20
