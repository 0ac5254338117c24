#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <vector>

#include "reference/nufft/vectors.hpp"

namespace fftarena::reference::nufft {

template <class Real>
using Values = std::vector<std::complex<Real>>;

inline constexpr long double two_pi = 2 * std::numbers::pi_v<long double>;

/// An angle in units of 2^-64 turns. Its product with an integer wraps around as the angle does,
/// with no rounding.
using Turns = std::uint64_t;

/// From a number of turns within +-2.
inline Turns wrap_turns(long double turns) {
  return static_cast<Turns>(static_cast<__int128_t>(turns * 0x1p64L));
}

inline Turns turns_of(double radians) {
  const long double x = radians;
  // The C library reduces an argument of any size exactly.
  return wrap_turns((std::abs(x) < 7 ? x : std::atan2(std::sin(x), std::cos(x))) / two_pi);
}

inline PerAxis<Turns> turns_of(const PerAxis<double>& coordinates) {
  PerAxis<Turns> result;
  for (const auto& axis : coordinates) {
    auto& turns = result.emplace_back(zeros<Turns>(std::ssize(axis)));
#pragma omp parallel for
    for (std::size_t j = 0; j < axis.size(); ++j) {
      turns[j] = turns_of(axis[j]);
    }
  }
  return result;
}

/// exp(i k angle).
template <class Real>
std::complex<Real> wave(Index k, Turns angle) {
  const auto signed_turns = static_cast<std::int64_t>(static_cast<Turns>(k) * angle);
  return std::polar(Real{1}, static_cast<Real>(signed_turns * (two_pi * 0x1p-64L)));
}

/// exp(i a b), from the exact product.
template <class Real>
std::complex<Real> wave_of_product(double a, double b) {
  const double product = a * b;
  return std::polar<Real>(1, product) * std::polar<Real>(1, std::fma(a, b, -product));
}

}  // namespace fftarena::reference::nufft
