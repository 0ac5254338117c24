#pragma once

// Seeded values in our types, and blst's view of them.

#include <random>

#include "impls/fk20/kernels/arithmetic/curve.hpp"
#include "reference/fk20/points.hpp"

namespace fftarena::kernels::fk20 {

using reference::fk20::Scalar;

/// Both are one blst_fr.
inline Scalar scalar_of(const Fr& value) {
  return std::bit_cast<Scalar>(value);
}

inline bool is_multiple(const Jacobian& point, const Fr& logarithm) {
  const auto found = std::bit_cast<blst_p1>(point);
  const blst_p1 expected = reference::fk20::times_generator(scalar_of(logarithm));
  return reference::fk20::coordinate_fault(found) == nullptr && blst_p1_is_equal(&found, &expected);
}

class Samples {
 public:
  /// Half of them have only limbs that make long carries, or lie next to the modulus.
  template <class Modulus>
  Field<Modulus> element() {
    const bool is_extreme = random_() % 2 == 0;
    const Limbs<Modulus::count> modulus = Modulus::value();
    if (is_extreme && random_() % 4 == 0) {
      const Field<Modulus> small{{{static_cast<Limb>(random_() % 3)}}};
      return random_() % 2 == 0 ? small : -small;
    }
    Field<Modulus> value{};
    for (int i = 0; i < Modulus::count; ++i) {
      const std::array<Limb, 4> extremes{0, ~Limb{0}, Limb{1} << 31, modulus[i]};
      value.limbs[i] = is_extreme ? extremes.at(random_() % 4) : static_cast<Limb>(random_());
    }
    value.limbs[Modulus::count - 1] %= modulus[Modulus::count - 1];
    return value;
  }

  Fr scalar() { return Fr::of(element<ModulusR>().limbs); }

  /// With a z of its own.
  Jacobian point(const Fr& logarithm) {
    const blst_p1 multiple = reference::fk20::times_generator(scalar_of(logarithm));
    return std::bit_cast<Jacobian>(reference::fk20::rescaled(multiple, random_() | 1));
  }

 private:
  std::mt19937_64 random_{20};
};

}  // namespace fftarena::kernels::fk20
