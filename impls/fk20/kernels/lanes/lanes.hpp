#pragma once

#include <array>

#include "impls/fk20/kernels/arithmetic/curve.hpp"
#include "impls/fk20/kernels/lanes/lane_steps.hpp"

namespace fftarena::kernels::fk20 {

template <class Value>
using EachLane = std::array<Value, lane_count>;

/// Eight elements of Fp, for the formulas of curve.hpp.
///
/// Lanes cannot branch, so those formulas lose their special cases. An addition of equal, opposite
/// or infinite points gives z = 0, and every later point has z = 0 too. So a result with another z
/// is right, and the caller computes one with z = 0 again in Fp.
template <class Steps>
struct Lanes {
  LaneNumber number;

  /// Fp's R is 2^32 times smaller than ours. An element times this has the limbs that `gather`
  /// takes.
  static Fp radix_ratio() { return Fp::of({{0, 1}}); }

  static Lanes gather(const EachLane<const Fp::Number*>& scaled) {
    return {Steps::gather(scaled.data())};
  }

  static Lanes of(const EachLane<Fp>& elements) {
    EachLane<const Fp::Number*> places{};
    for (int lane = 0; lane < lane_count; ++lane) {
      places[lane] = &elements[lane].limbs;
    }
    static const Lanes factor = repeated(fk20::square(radix_ratio()));
    return gather(places) * factor;
  }

  static Lanes constant(const Fp& element) { return repeated(element * radix_ratio()); }

  static const Lanes& one() {
    static const Lanes value = constant(Fp::one());
    return value;
  }

  [[nodiscard]] EachLane<Fp> elements() const {
    static const Lanes factor = repeated(Fp::one());
    const LaneNumber product = (*this * factor).number;
    EachLane<Fp> result{};
    for (int lane = 0; lane < lane_count; ++lane) {
      Fp value{};
      for (int limb = 0; limb < Fp::count; ++limb) {
        const int i = 32 * limb / LaneNumber::bits;
        const __uint128_t above = i + 1 < LaneNumber::count ? product.limbs[i + 1][lane] : 0;
        const __uint128_t pair = above << LaneNumber::bits | product.limbs[i][lane];
        value.limbs[limb] = static_cast<Limb>(pair >> 32 * limb % LaneNumber::bits);
      }
      // The sum is below 2 p, which an addition reduces.
      result[lane] = value + Fp{};
    }
    return result;
  }

  /// No lane may be zero.
  [[nodiscard]] Lanes inverse() const {
    const EachLane<Fp> values = elements();
    EachLane<Fp> inverses{};
    Fp product = Fp::one();
    for (int lane = 0; lane < lane_count; ++lane) {
      inverses[lane] = std::exchange(product, product * values[lane]);
    }
    product = product.inverse();
    for (int lane = lane_count - 1; lane >= 0; --lane) {
      inverses[lane] = inverses[lane] * std::exchange(product, product * values[lane]);
    }
    return of(inverses);
  }

  Lanes operator+(const Lanes& other) const { return {Steps::add(number, other.number)}; }
  Lanes operator-(const Lanes& other) const { return {Steps::subtract(number, other.number)}; }
  Lanes operator-() const { return Lanes{} - *this; }
  Lanes operator*(const Lanes& other) const { return {Steps::multiply(number, other.number)}; }
  [[nodiscard]] static constexpr bool is_zero() { return false; }

  friend Lanes square(const Lanes& a) { return {Steps::square(a.number)}; }
  friend Lanes twice(const Lanes& a) { return a + a; }
  friend Lanes product_difference(const Lanes& a, const Lanes& b, const Lanes& c, const Lanes& d) {
    return a * b - c * d;
  }
  friend Lanes select(LaneMask which, const Lanes& if_set, const Lanes& if_clear) {
    return {Steps::select(which, if_set.number, if_clear.number)};
  }

 private:
  static Lanes repeated(const Fp& scaled) {
    EachLane<const Fp::Number*> places{};
    places.fill(&scaled.limbs);
    return gather(places);
  }
};

template <class Steps>
EachLane<Jacobian> points_in(const JacobianOf<Lanes<Steps>>& lanes) {
  const std::array coordinates{lanes.x.elements(), lanes.y.elements(), lanes.z.elements()};
  EachLane<Jacobian> points{};
  for (int lane = 0; lane < lane_count; ++lane) {
    points[lane] = {coordinates[0][lane], coordinates[1][lane], coordinates[2][lane]};
  }
  return points;
}

}  // namespace fftarena::kernels::fk20
