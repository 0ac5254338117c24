#pragma once

// The group G1, of prime order, on y^2 = x^3 + 4. The formulas for addition do not use the 4, so
// they also hold on the isomorphic curves that (x, y) -> (x h^2, y h^3) maps to.

#include "impls/fk20/kernels/arithmetic/field.hpp"

namespace fftarena::kernels::fk20 {

/// No point of the group has y = 0, so that stands for infinity.
template <class F>
struct AffineOf {
  F x;
  F y;
};

/// (x / z^2, y / z^3), or infinity if z is 0.
template <class F>
struct JacobianOf {
  F x;
  F y;
  F z;

  [[nodiscard]] FK20_INLINE bool is_infinite() const { return z.is_zero(); }
  FK20_INLINE JacobianOf operator-() const { return {x, -y, z}; }
};

/// The field `F` is Fp, or eight lanes of it.
using Affine = AffineOf<Fp>;
using Jacobian = JacobianOf<Fp>;

/// (x / z, y / z), or infinity if z is 0. Then x is 0 too, and y is not.
struct Homogeneous {
  Fp x;
  Fp y;
  Fp z;

  [[nodiscard]] Jacobian jacobian() const { return {x * z, y * square(z), z}; }
};

/// The cube root of unity for which (beta x, y) is lambda (x, y).
FK20_INLINE Fp beta() {
  return {{{0x8671f071, 0xcd03c9e4, 0x1fcda5d2, 0x5dab2246, 0xd3851b95, 0x587042af, 0x01bacb9e,
            0x8eb60ebe, 0x83d050d2, 0x03f97d6e, 0x54638741, 0x18f02065}}};
}

/// lambda^2 + lambda + 1 is r.
inline constexpr Limbs<8> lambda_value{{0xffffffff, 0, 0x0001a402, 0xac45a401}};

/// (-lambda)^4 is lambda.
inline constexpr int lambda_turns = 4;

/// Multiplies by the sixth root of unity (-lambda)^turns. It costs at most one product in Fp.
FK20_INLINE Jacobian turned(Jacobian point, int turns) {
  if (turns % 3 != 0) {
    const Fp once = point.x * beta();
    point.x = turns % 3 == 1 ? once : -(once + point.x);
  }
  return turns % 2 == 0 ? point : -point;
}

template <class F>
FK20_INLINE JacobianOf<F> twice(const JacobianOf<F>& p) {
  const F z = twice(p.y * p.z);
  const F xx = square(p.x);
  const F two_yy = twice(square(p.y));
  const F four_yy = twice(two_yy);
  const F s = p.x * four_yy;
  const F slope = twice(xx) + xx;
  const F x = square(slope) - twice(s);
  return {x, product_difference(slope, s - x, two_yy, four_yy), z};
}

/// Adds `a` and (a.x + h, a.y + r), given h^2 and h^3. The result is Jacobian, with z = h.
template <class F>
FK20_INLINE AffineOf<F> chord(const AffineOf<F>& a, const F& r, const F& hh, const F& hhh) {
  const F v = a.x * hh;
  const F x = square(r) - hhh - twice(v);
  return {x, product_difference(r, v - x, a.y, hhh)};
}

/// The sum of `a` and a point that is given with the same z. Neither is infinite.
template <class F>
FK20_INLINE JacobianOf<F> add_same_z(const JacobianOf<F>& a, const F& x, const F& y) {
  const F h = x - a.x;
  const F r = y - a.y;
  if (h.is_zero()) {
    return r.is_zero() ? twice(a) : JacobianOf<F>{};
  }
  const F z = a.z * h;
  const F hh = square(h);
  const AffineOf<F> sum = chord({a.x, a.y}, r, hh, h * hh);
  return {sum.x, sum.y, z};
}

/// `b` is not infinite.
template <class F>
FK20_INLINE JacobianOf<F> add_mixed(const JacobianOf<F>& a, const AffineOf<F>& b) {
  if (a.is_infinite()) {
    return {b.x, b.y, F::one()};
  }
  const F zz = square(a.z);
  return add_same_z(a, b.x * zz, b.y * (zz * a.z));
}

template <class F>
FK20_INLINE JacobianOf<F> operator+(const JacobianOf<F>& a, const AffineOf<F>& b) {
  return b.y.is_zero() ? a : add_mixed(a, b);
}

/// The x and y of the same point when its z is multiplied by `factor`.
template <class F>
FK20_INLINE AffineOf<F> rescaled(const F& x, const F& y, const F& factor) {
  const F squared = square(factor);
  return {x * squared, y * (squared * factor)};
}

template <class F>
FK20_INLINE JacobianOf<F> operator+(const JacobianOf<F>& a, const JacobianOf<F>& b) {
  if (a.is_infinite() || b.is_infinite()) {
    return a.is_infinite() ? b : a;
  }
  const AffineOf<F> left = rescaled(a.x, a.y, b.z);
  const AffineOf<F> right = rescaled(b.x, b.y, a.z);
  return add_same_z({left.x, left.y, a.z * b.z}, right.x, right.y);
}

FK20_INLINE Affine to_affine(const Jacobian& point) {
  return rescaled(point.x, point.y, point.z.inverse());
}

/// Sums affine points in XYZZ coordinates (x / zz, y / zzz), which saves a square in each addition.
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
      set(r.is_zero() ? twice(Jacobian{sum_.x * zz_, sum_.y * zzz_, zz_}) : Jacobian{});
      return;
    }
    const Fp hh = square(h);
    const Fp hhh = h * hh;
    zz_ = zz_ * hh;
    zzz_ = zzz_ * hhh;
    sum_ = chord(sum_, r, hh, hhh);
  }

  [[nodiscard]] FK20_INLINE Homogeneous total() const {
    return {sum_.x * zzz_, zz_.is_zero() ? Fp::one() : sum_.y * zz_, zz_ * zzz_};
  }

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

/// Ethereum's 48 bytes: x, big-endian, with three flags in its top bits.
struct Compressed {
  static constexpr Limb always = 0x80000000;
  static constexpr Limb infinite = 0x40000000;
  static constexpr Limb upper_y = 0x20000000;

  Limbs<12> bytes;

  [[nodiscard]] FK20_INLINE Limb flags() const {
    return with_bytes_reversed(bytes)[11] & (always | infinite | upper_y);
  }
  /// It may be at or above p.
  [[nodiscard]] FK20_INLINE Limbs<12> x() const {
    Limbs<12> value = with_bytes_reversed(bytes);
    value[11] ^= flags();
    return value;
  }
};

FK20_INLINE Compressed compress(const Jacobian& point) {
  // Infinity comes out as (0, 0).
  const Affine affine = to_affine(point);
  Limbs<12> x = affine.x.value();
  x[11] |= Compressed::always | (point.is_infinite() ? Compressed::infinite : 0) |
           (is_in_upper_half<ModulusP>(affine.y.value()) ? Compressed::upper_y : 0);
  return {with_bytes_reversed(x)};
}

/// The square of y.
template <class F>
FK20_INLINE F curve_at(const F& x) {
  return square(x) * x + twice(twice(F::one()));
}

/// u is the curve's parameter.
template <class F>
FK20_INLINE JacobianOf<F> times_u_squared(const JacobianOf<F>& point) {
  constexpr std::uint64_t minus_u = 0xd201000000010000;
  JacobianOf<F> multiple = point;
  FFTARENA_LOOP
  for (int round = 0; round < 2; ++round) {
    const JacobianOf<F> base = multiple;
    FFTARENA_LOOP
    for (int bit = 62; bit >= 0; --bit) {
      multiple = twice(multiple);
      if ((minus_u >> bit & 1) != 0) {
        multiple = multiple + base;
      }
    }
  }
  return multiple;
}

enum class PointFault : std::uint8_t { malformed, off_the_curve, outside_the_subgroup, none };
inline constexpr int point_faults = static_cast<int>(PointFault::none);

/// The two functions are `square_root` and `times_u_squared`, or give their results.
template <class Root, class Multiply>
FK20_INLINE PointFault decompress(const Compressed& compressed, Jacobian& point, const Root& root,
                                  const Multiply& multiply) {
  const Limbs<12> value = compressed.x();
  const Limb flags = compressed.flags();
  if (flags == (Compressed::always | Compressed::infinite) && Fp{value}.is_zero()) {
    point = {};
    return PointFault::none;
  }
  if ((flags & ~Compressed::upper_y) != Compressed::always || !is_reduced<ModulusP>(value)) {
    return PointFault::malformed;
  }
  const Fp x = Fp::of(value);
  const Fp yy = curve_at(x);
  const Fp y = root(yy);
  if (!(square(y) - yy).is_zero()) {
    return PointFault::off_the_curve;
  }
  const bool is_upper = (flags & Compressed::upper_y) != 0;
  point = {x, is_in_upper_half<ModulusP>(y.value()) == is_upper ? y : -y, Fp::one()};
  // The map (x, y) -> (beta^2 x, y) multiplies G1 by -u^2. Conversely, a point for which it does is
  // killed by u^4 - u^2 + 1 = r.
  const bool is_in_subgroup = (multiply(point) + turned(point, 2)).is_infinite();
  return is_in_subgroup ? PointFault::none : PointFault::outside_the_subgroup;
}

FK20_INLINE PointFault decompress(const Compressed& compressed, Jacobian& point) {
  return decompress(
      compressed, point, [](const Fp& a) { return square_root(a); },
      [](const Jacobian& p) { return times_u_squared(p); });
}

}  // namespace fftarena::kernels::fk20
