#pragma once

// The group G1, of prime order, on y^2 = x^3 + 4. No formula uses the 4, so all of them also hold
// on the curves that (x, y) -> (x u^2, y u^3) leads to.

#include "impls/fk20/common/arithmetic/field.hpp"

namespace fftarena::fk20 {

/// No point of the group has y = 0, so that stands for infinity.
struct Affine {
  Fp x;
  Fp y;
};

/// (x / z^2, y / z^3), or infinity if z is 0.
struct Jacobian {
  Fp x;
  Fp y;
  Fp z;

  [[nodiscard]] FK20_INLINE bool is_infinite() const { return z.is_zero(); }
  FK20_INLINE Jacobian operator-() const { return {x, -y, z}; }
};

/// The cube root of unity for which (beta x, y) is lambda (x, y).
FK20_INLINE Fp beta() {
  return {{{0x8671f071, 0xcd03c9e4, 0x1fcda5d2, 0x5dab2246, 0xd3851b95, 0x587042af, 0x01bacb9e,
            0x8eb60ebe, 0x83d050d2, 0x03f97d6e, 0x54638741, 0x18f02065}}};
}

/// lambda^2 + lambda + 1 is r.
inline constexpr Limbs<8> lambda_value{{0xffffffff, 0, 0x0001a402, 0xac45a401}};

/// Times (-lambda)^turns, a sixth root of unity, for one product at most.
FK20_INLINE Jacobian turned(Jacobian point, int turns) {
  if (turns % 3 != 0) {
    const Fp once = point.x * beta();
    point.x = turns % 3 == 1 ? once : -(once + point.x);
  }
  return turns % 2 == 0 ? point : -point;
}

FK20_INLINE Jacobian twice(const Jacobian& p) {
  const Fp z = twice(p.y * p.z);
  const Fp xx = square(p.x);
  const Fp yy = square(p.y);
  const Fp yyyy = square(yy);
  const Fp s = twice(square(p.x + yy) - xx - yyyy);
  const Fp slope = twice(xx) + xx;
  const Fp x = square(slope) - twice(s);
  return {x, slope * (s - x) - twice(twice(twice(yyyy))), z};
}

/// The sum of `a` and the point that is (h, r) further, on the curve for u = h.
FK20_INLINE Affine chord(const Affine& a, const Fp& r, const Fp& hh, const Fp& hhh) {
  const Fp v = a.x * hh;
  const Fp x = square(r) - hhh - twice(v);
  return {x, product_difference(r, v - x, a.y, hhh)};
}

/// The sum of `a` and a point that is given with the same z. Neither is infinite.
FK20_INLINE Jacobian add_alike(const Jacobian& a, const Fp& x, const Fp& y) {
  const Fp h = x - a.x;
  const Fp r = y - a.y;
  if (h.is_zero()) {
    return r.is_zero() ? twice(a) : Jacobian{};
  }
  const Fp z = a.z * h;
  const Fp hh = square(h);
  const Affine sum = chord({a.x, a.y}, r, hh, h * hh);
  return {sum.x, sum.y, z};
}

/// `b` is not infinite.
FK20_INLINE Jacobian add_finite(const Jacobian& a, const Affine& b) {
  if (a.is_infinite()) {
    return {b.x, b.y, Fp::one()};
  }
  const Fp zz = square(a.z);
  return add_alike(a, b.x * zz, b.y * (zz * a.z));
}

/// The same point, with its z multiplied by a factor. This returns its x and y.
FK20_INLINE Affine rescaled(const Fp& x, const Fp& y, const Fp& factor) {
  const Fp squared = square(factor);
  return {x * squared, y * (squared * factor)};
}

FK20_INLINE Jacobian operator+(const Jacobian& a, const Jacobian& b) {
  if (a.is_infinite() || b.is_infinite()) {
    return a.is_infinite() ? b : a;
  }
  const Affine left = rescaled(a.x, a.y, b.z);
  const Affine right = rescaled(b.x, b.y, a.z);
  return add_alike({left.x, left.y, a.z * b.z}, right.x, right.y);
}

FK20_INLINE Affine to_affine(const Jacobian& point) {
  return rescaled(point.x, point.y, point.z.inverse());
}

/// Sums affine points, as (x / zz, y / zzz), which saves a square in each addition.
class Accumulator {
 public:
  FK20_INLINE void add(const Affine& point) {
    if (point.y.is_zero()) {
      return;
    }
    if (zz_.is_zero()) {
      set({point.x, point.y, Fp::one()});
      return;
    }
    const Fp h = point.x * zz_ - sum_.x;
    const Fp r = point.y * zzz_ - sum_.y;
    if (h.is_zero()) {
      set(r.is_zero() ? twice(total()) : Jacobian{});
      return;
    }
    const Fp hh = square(h);
    const Fp hhh = h * hh;
    zz_ = zz_ * hh;
    zzz_ = zzz_ * hhh;
    sum_ = chord(sum_, r, hh, hhh);
  }

  [[nodiscard]] FK20_INLINE Jacobian total() const { return {sum_.x * zz_, sum_.y * zzz_, zz_}; }

 private:
  FK20_INLINE void set(const Jacobian& point) {
    sum_ = {point.x, point.y};
    zz_ = square(point.z);
    zzz_ = zz_ * point.z;
  }

  Affine sum_{};
  Fp zz_{};
  Fp zzz_{};
};

/// Ethereum's 48 bytes.
struct Compressed {
  Limbs<12> bytes;
};

FK20_INLINE Compressed compress(const Jacobian& point) {
  constexpr Limb always = 0x80000000;
  constexpr Limb infinite = 0x40000000;
  constexpr Limb upper_y = 0x20000000;
  // Infinity comes out as (0, 0).
  const Affine affine = to_affine(point);
  Limbs<12> x = affine.x.value();
  x[11] |= always | (point.is_infinite() ? infinite : 0) |
           (is_in_upper_half<ModulusP>(affine.y.value()) ? upper_y : 0);
  return {with_bytes_reversed(x)};
}

}  // namespace fftarena::fk20
