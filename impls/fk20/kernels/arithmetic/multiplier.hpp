#pragma once

// Multiplication by a scalar that is known beforehand. The scalar is split as k1 + k2 lambda
// (GLV), so that two halves of 128 bits share their doublings. Each half is in width-5 NAF.

#include "impls/fk20/kernels/arithmetic/curve.hpp"

namespace fftarena::kernels::fk20 {

class Multiplier {
 public:
  /// The odd multiples that the digits need.
  static constexpr int entries = 8;

  explicit Multiplier(const Fr& scalar);

  [[nodiscard]] const Fr::Number& value() const { return value_; }
  /// Digit 2 b + h is that of half h at bit b. Those from `steps` on are zero.
  [[nodiscard]] FK20_INLINE int digit(int step) const { return digits_[step]; }
  [[nodiscard]] FK20_INLINE int steps() const { return steps_; }

  template <class F>
  FK20_INLINE JacobianOf<F> operator()(const JacobianOf<F>& point) const {
    if (point.is_infinite()) {
      return point;
    }
    Table<F> table;
    const F common_z = table.fill(point);
    JacobianOf<F> sum{};
    FFTARENA_LOOP
    for (int step = steps_ - 1; step >= 0; --step) {
      if (const std::int8_t digit = digits_[step]; digit != 0) {
        const int entry = (digit < 0 ? -digit : digit) / 2;
        const F& y = table.y[entry];
        const AffineOf<F> term{table.x[step % 2][entry], digit < 0 ? -y : y};
        sum = step == steps_ - 1 ? JacobianOf<F>{term.x, term.y, F::one()} : add_mixed(sum, term);
      }
      if (step % 2 == 0 && step > 0) {
        sum = twice(sum);
      }
    }
    sum.z = sum.z * common_z;
    return sum;
  }

 private:
  /// The odd multiples of a point, and of lambda times it, all with the same z. So they are
  /// affine on an isomorphic curve, and need no inversion.
  template <class F>
  struct Table {
    Array<Array<F, entries>, 2> x;
    Array<F, entries> y;

    /// Returns their z. The group's order is prime, so no addition here is a doubling.
    FK20_INLINE F fill(const JacobianOf<F>& point) {
      const JacobianOf<F> doubled = twice(point);
      AffineOf<F> stride{doubled.x, doubled.y};
      AffineOf<F> last = rescaled(point.x, point.y, twice(point.y));
      // Until the second loop, x[1] holds the ratio of each entry's z to the next one's.
      FFTARENA_LOOP
      for (int i = 0; i < entries - 1; ++i) {
        x[0][i] = last.x;
        y[i] = last.y;
        const F h = x[1][i] = last.x - stride.x;
        const F r = last.y - stride.y;
        const F hh = square(h);
        const F hhh = h * hh;
        stride = {stride.x * hh, stride.y * hhh};
        last.x = square(r) - hhh - twice(stride.x);
        last.y = r * (stride.x - last.x) - stride.y;
      }
      const F cube_root = F::constant(beta());
      F factor = F::one();
      FFTARENA_LOOP
      for (int i = entries - 1; i >= 0; --i) {
        if (i < entries - 1) {
          factor = factor * x[1][i];
          last = rescaled(x[0][i], y[i], factor);
        }
        x[0][i] = last.x;
        x[1][i] = last.x * cube_root;
        y[i] = last.y;
      }
      return doubled.z * factor;
    }
  };

  Fr::Number value_;
  Array<std::int8_t, 2 * 130> digits_{};
  int steps_ = 0;
};

}  // namespace fftarena::kernels::fk20
