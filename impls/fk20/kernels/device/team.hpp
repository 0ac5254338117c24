#pragma once

// Where points are too few to fill the card, the time is that of one thread's chain of products.
// So a team of four threads shares each point, and makes four products at once. A doubling then has
// 2 rounds of products in place of 7, and an addition 3 in place of 15.
//
// All threads of a warp must take the same path through this code. The host computes a team's four
// values in turn, for the tests.

#include "impls/fk20/kernels/arithmetic/curve.hpp"

namespace fftarena::kernels::fk20 {

inline constexpr int team_size = 4;

/// One element of Fp in each thread of a team.
class Quad {
 public:
  /// Calls `work` with the rank of each thread.
  template <class Work>
  FK20_INLINE static void for_each(const Work& work) {
#ifdef __CUDA_ARCH__
    work(static_cast<int>(threadIdx.x % team_size));
#else
    for (int rank = 0; rank < team_size; ++rank) {
      work(rank);
    }
#endif
  }

  template <class Value>
  FK20_INLINE static Quad of(const Value& value_at) {
    Quad result;
    for_each([&](int rank) { result.values_[rank % held] = value_at(rank); });
    return result;
  }

  /// Only for the rank that `for_each` or `of` gives.
  FK20_INLINE const Fp& operator[](int rank) const { return values_[rank % held]; }

  /// The first three threads get the values of threads A, B and C, and the fourth that of D.
  template <int A, int B = A, int C = B, int D = C>
  [[nodiscard]] FK20_INLINE Quad from() const {
    return of([&](int rank) {
      const int source = (A | B << 2 | C << 4 | D << 6) >> 2 * rank & 3;
#ifdef __CUDA_ARCH__
      Fp value;
      FK20_UNROLL
      for (int i = 0; i < Fp::count; ++i) {
        value.limbs[i] = __shfl_sync(~0U, values_[0].limbs[i], source, team_size);
      }
      return value;
#else
      return values_[source];
#endif
    });
  }

  /// The threads of the given ranks get their values of `other`.
  template <int... Ranks>
  [[nodiscard]] FK20_INLINE Quad with(const Quad& other) const {
    return of([&](int rank) {
      const bool takes = ((rank == Ranks) || ...);
      Fp value;
      FK20_UNROLL
      for (int i = 0; i < Fp::count; ++i) {
        value.limbs[i] = takes ? other[rank].limbs[i] : (*this)[rank].limbs[i];
      }
      return value;
    });
  }

  FK20_INLINE static Quad all(const Fp& value) {
    return of([&](int /*rank*/) { return value; });
  }
  FK20_INLINE Quad operator+(const Quad& other) const {
    return of([&](int rank) { return (*this)[rank] + other[rank]; });
  }
  FK20_INLINE Quad operator-(const Quad& other) const {
    return of([&](int rank) { return (*this)[rank] - other[rank]; });
  }
  FK20_INLINE Quad operator*(const Quad& other) const {
    return of([&](int rank) { return (*this)[rank] * other[rank]; });
  }
  FK20_INLINE Quad operator-() const { return all({}) - *this; }
  [[nodiscard]] FK20_INLINE Quad doubled() const { return *this + *this; }

 private:
#ifdef __CUDA_ARCH__
  static constexpr int held = 1;
#else
  static constexpr int held = team_size;
#endif

  Array<Fp, held> values_;
};

/// A homogeneous point with x, y and z in the first three threads. Its formulas are the complete
/// ones of Renes, Costello and Batina: they have no special cases, so a warp never diverges.
class TeamPoint {
 public:
  TeamPoint() = default;

  FK20_INLINE static TeamPoint infinity() { return TeamPoint(Quad::all({}).with<1>(one())); }

  FK20_INLINE static TeamPoint of(const Homogeneous& point) {
    return TeamPoint(Quad::of([&](int rank) { return coordinate(point, rank); }));
  }

  /// (x z, y, z^3)
  FK20_INLINE static TeamPoint of(const Jacobian& point) {
    const Quad given = Quad::of([&](int rank) { return coordinate(point, rank); });
    const Quad z = Quad::all(point.z);
    const Quad y = Quad::all(point.is_infinite() ? Fp::one() : point.y);
    const Quad once = given * z;
    return TeamPoint((once * z).with<0>(once).with<1>(y));
  }

  FK20_INLINE static TeamPoint of(const Affine& point) {
    return point.y.is_zero()
               ? infinity()
               : TeamPoint(one().with<0>(Quad::all(point.x)).with<1>(Quad::all(point.y)));
  }

  FK20_INLINE void store(Homogeneous& point) const { store(values_, point); }

  /// (x z, y z^2, z)
  FK20_INLINE void store(Jacobian& point) const {
    const Quad z = values_.from<2>();
    const Quad once = values_ * z;
    store((once * z).with<0>(once).with<2>(z), point);
  }

  [[nodiscard]] FK20_INLINE TeamPoint negated_if(bool negates) const {
    const Quad negative = values_.with<1>(-values_);
    return TeamPoint(negates ? negative : values_);
  }

  /// As `turned` for a Jacobian point.
  [[nodiscard]] FK20_INLINE TeamPoint turned(int turns) const {
    TeamPoint point = *this;
    if (turns % 3 != 0) {
      const Fp root = turns % 3 == 1 ? beta() : -(beta() + Fp::one());
      point.values_ = values_.with<0>(values_ * Quad::all(root));
    }
    return point.negated_if(turns % 2 != 0);
  }

  /// With s = y^2 + 12 z^2 and d = y^2 - 36 z^2, it is (2 x y d, s d + 96 y^2 z^2, 8 y^3 z).
  FK20_INLINE friend TeamPoint twice(const TeamPoint& point) {
    const Quad& p = point.values_;
    // x y, y^2, y z, z^2
    const Quad once = p.from<0, 1, 1, 2>() * p.from<1, 1, 2, 2>();
    const Quad two = once.doubled();
    const Quad four = two.doubled();
    const Quad eight = four.doubled();
    const Quad twelve_zz = (eight + four).from<3>();
    const Quad yy = once.from<1>();
    const Quad d = yy - twelve_zz - twelve_zz.doubled();
    const Quad products =
        d.with<2>(once).with<3>(twelve_zz) * eight.from<1>().with<0>(two).with<1>(yy + twelve_zz);
    return TeamPoint(products.with<1>(products + products.from<3>()));
  }

  /// With xx = x1 x2, xy = x1 y2 + x2 y1 and so on, s = yy + 12 zz and d = yy - 12 zz, it is
  /// (xy d - 12 yz zx, s d + 36 xx zx, yz s + 3 xx xy).
  FK20_INLINE TeamPoint operator+(const TeamPoint& other) const {
    const auto with_next = [](const Quad& a) { return a + a.from<1, 2, 0>(); };
    // xx, yy, zz; and xy, yz, zx
    const Quad same = values_ * other.values_;
    const Quad mixed = with_next(values_) * with_next(other.values_) - with_next(same);
    // xx, zx, zz
    const Quad once = same.with<1>(mixed.from<2>());
    const Quad three = once.doubled() + once;
    const Quad twelve = three.doubled().doubled();
    const Quad yy = same.from<1>();
    const Quad twelve_zz = twelve.from<2>();
    const Quad s = yy + twelve_zz;
    const Quad a = mixed.from<0, 0, 1>().with<1>(s);
    const Quad b = (yy - twelve_zz).with<2>(s);
    const Quad rotated = mixed.from<1, 1, 0>();
    const Quad c = three.from<0>().with<0>(-rotated);
    const Quad d = twelve.from<1>().with<2>(rotated);
    return TeamPoint(
        Quad::of([&](int rank) { return product_sum(a[rank], b[rank], c[rank], d[rank]); }));
  }

 private:
  FK20_INLINE explicit TeamPoint(const Quad& values) : values_(values) {}

  FK20_INLINE static Quad one() { return Quad::all(Fp::one()); }

  template <class Point>
  FK20_INLINE static auto coordinate(Point& point, int rank) -> decltype((point.x)) {
    return *(rank == 0 ? &point.x : rank == 1 ? &point.y : &point.z);
  }

  template <class Point>
  FK20_INLINE static void store(const Quad& values, Point& point) {
    Quad::for_each([&](int rank) {
      if (rank < 3) {
        coordinate(point, rank) = values[rank];
      }
    });
  }

  Quad values_;
};

}  // namespace fftarena::kernels::fk20
