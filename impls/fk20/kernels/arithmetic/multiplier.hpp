#pragma once

// Multiplication by a scalar that is known beforehand. The scalar is split as k1 + k2 lambda
// (GLV), so that two halves of 128 bits share their doublings. Each half is in width-5 NAF.

#include "impls/fk20/kernels/arithmetic/curve.hpp"

namespace fftarena::kernels::fk20 {

class Multiplier {
 public:
  explicit Multiplier(const Fr& scalar);

  [[nodiscard]] const Fr::Number& value() const { return value_; }

  FK20_INLINE Jacobian operator()(const Jacobian& point) const {
    if (point.is_infinite()) {
      return point;
    }
    Table table;
    const Fp common_z = table.fill(point);
    Jacobian sum{};
    FFTARENA_LOOP
    for (int step = steps_ - 1; step >= 0; --step) {
      if (const std::int8_t digit = digits_[step]; digit != 0) {
        const int entry = (digit < 0 ? -digit : digit) / 2;
        const Fp& y = table.y[entry];
        sum = add_mixed(sum, {table.x[step % 2][entry], digit < 0 ? -y : y});
      }
      if (step % 2 == 0 && step > 0) {
        sum = twice(sum);
      }
    }
    sum.z = sum.z * common_z;
    return sum;
  }

 private:
  static constexpr int entries = 8;

  /// The odd multiples of a point, and of lambda times it, all with the same z. So they are
  /// affine on an isomorphic curve, and need no inversion.
  struct Table {
    Array<Array<Fp, entries>, 2> x;
    Array<Fp, entries> y;

    /// Returns their z. The group's order is prime, so no addition here is a doubling.
    FK20_INLINE Fp fill(const Jacobian& point) {
      const Jacobian doubled = twice(point);
      Affine stride{doubled.x, doubled.y};
      Affine last = rescaled(point.x, point.y, twice(point.y));
      // Until the second loop, x[1] holds the ratio of each entry's z to the next one's.
      FFTARENA_LOOP
      for (int i = 0; i < entries - 1; ++i) {
        x[0][i] = last.x;
        y[i] = last.y;
        const Fp h = x[1][i] = last.x - stride.x;
        const Fp r = last.y - stride.y;
        const Fp hh = square(h);
        const Fp hhh = h * hh;
        stride = {stride.x * hh, stride.y * hhh};
        last.x = square(r) - hhh - twice(stride.x);
        last.y = r * (stride.x - last.x) - stride.y;
      }
      Fp factor = Fp::one();
      FFTARENA_LOOP
      for (int i = entries - 1; i >= 0; --i) {
        if (i < entries - 1) {
          factor = factor * x[1][i];
          last = rescaled(x[0][i], y[i], factor);
        }
        x[0][i] = last.x;
        x[1][i] = last.x * beta();
        y[i] = last.y;
      }
      return doubled.z * factor;
    }
  };

  Fr::Number value_;
  /// Digit 2 b + h is that of half h at bit b. Those from `steps_` on are zero.
  Array<std::int8_t, 2 * 130> digits_{};
  int steps_ = 0;
};

}  // namespace fftarena::kernels::fk20
