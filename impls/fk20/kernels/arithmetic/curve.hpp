#pragma once

// The group G1, of prime order, on y^2 = x^3 + 4. The formulas for addition do not use the 4, so
// they also hold on the isomorphic curves that (x, y) -> (x h^2, y h^3) maps to.

#include "impls/fk20/kernels/arithmetic/field.hpp"

namespace fftarena::kernels::fk20 {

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

/// Multiplies by the sixth root of unity (-lambda)^turns. It costs at most one product in Fp.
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

/// Adds `a` and (a.x + h, a.y + r), given h^2 and h^3. The result is Jacobian, with z = h.
FK20_INLINE Affine chord(const Affine& a, const Fp& r, const Fp& hh, const Fp& hhh) {
  const Fp v = a.x * hh;
  const Fp x = square(r) - hhh - twice(v);
  return {x, product_difference(r, v - x, a.y, hhh)};
}

/// The sum of `a` and a point that is given with the same z. Neither is infinite.
FK20_INLINE Jacobian add_same_z(const Jacobian& a, const Fp& x, const Fp& y) {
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
FK20_INLINE Jacobian add_mixed(const Jacobian& a, const Affine& b) {
  if (a.is_infinite()) {
    return {b.x, b.y, Fp::one()};
  }
  const Fp zz = square(a.z);
  return add_same_z(a, b.x * zz, b.y * (zz * a.z));
}

FK20_INLINE Jacobian operator+(const Jacobian& a, const Affine& b) {
  return b.y.is_zero() ? a : add_mixed(a, b);
}

/// The x and y of the same point when its z is multiplied by `factor`.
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

/// Ethereum's 48 bytes: x, big-endian, with three flags in its top bits.
struct Compressed {
  static constexpr Limb always = 0x80000000;
  static constexpr Limb infinite = 0x40000000;
  static constexpr Limb upper_y = 0x20000000;

  Limbs<12> bytes;
};

FK20_INLINE Compressed compress(const Jacobian& point) {
  // Infinity comes out as (0, 0).
  const Affine affine = to_affine(point);
  Limbs<12> x = affine.x.value();
  x[11] |= Compressed::always | (point.is_infinite() ? Compressed::infinite : 0) |
           (is_in_upper_half<ModulusP>(affine.y.value()) ? Compressed::upper_y : 0);
  return {with_bytes_reversed(x)};
}

/// For a point of the curve. With u the curve's parameter, the map (x, y) -> (beta^2 x, y)
/// multiplies G1 by -u^2. Conversely, a point for which it does is killed by u^4 - u^2 + 1 = r.
FK20_INLINE bool is_in_subgroup(const Jacobian& point) {
  constexpr std::uint64_t minus_u = 0xd201000000010000;
  Jacobian multiple = point;
  FFTARENA_LOOP
  for (int round = 0; round < 2; ++round) {
    const Jacobian base = multiple;
    FFTARENA_LOOP
    for (int bit = 62; bit >= 0; --bit) {
      multiple = twice(multiple);
      multiple = (minus_u >> bit & 1) != 0 ? multiple + base : multiple;
    }
  }
  return (multiple + turned(point, 2)).is_infinite();
}

enum class PointFault : std::uint8_t { malformed, off_the_curve, outside_the_subgroup, none };
inline constexpr int point_faults = static_cast<int>(PointFault::none);

FK20_INLINE PointFault decompress(const Compressed& compressed, Jacobian& point) {
  Limbs<12> value = with_bytes_reversed(compressed.bytes);
  const Limb flags = value[11] & (Compressed::always | Compressed::infinite | Compressed::upper_y);
  value[11] ^= flags;
  if (flags == (Compressed::always | Compressed::infinite) && Fp{value}.is_zero()) {
    point = {};
    return PointFault::none;
  }
  if ((flags & ~Compressed::upper_y) != Compressed::always || !is_reduced<ModulusP>(value)) {
    return PointFault::malformed;
  }
  const Fp x = Fp::of(value);
  const Fp yy = square(x) * x + twice(twice(Fp::one()));
  const Fp y = square_root(yy);
  if (!(square(y) - yy).is_zero()) {
    return PointFault::off_the_curve;
  }
  const bool is_upper = (flags & Compressed::upper_y) != 0;
  point = {x, is_in_upper_half<ModulusP>(y.value()) == is_upper ? y : -y, Fp::one()};
  return is_in_subgroup(point) ? PointFault::none : PointFault::outside_the_subgroup;
}

}  // namespace fftarena::kernels::fk20
