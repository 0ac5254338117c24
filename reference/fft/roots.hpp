#pragma once

#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "reference/fft/dft.hpp"

namespace fftarena::reference {

/// Holds the product of any two sizes.
__extension__ using Wide = __int128;

/// In [0, modulus), for a negative value too.
inline Size modulo(Wide value, Size modulus) {
  const auto rest = static_cast<Size>(value % modulus);
  return rest < 0 ? rest + modulus : rest;
}

/// exp(2 pi i power / order), with the power reduced in integers.
inline std::complex<long double> unit_root(Wide power, Size order) {
  Size reduced = modulo(power, order);
  reduced -= reduced > order / 2 ? order : 0;
  const long double turns = static_cast<long double>(reduced) / static_cast<long double>(order);
  return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * turns);
}

/// The textbook product. The standard one also looks for infinities, at several times the cost.
template <class Real>
std::complex<Real> times(std::complex<Real> a, std::complex<Real> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// All roots of unity of one order, each the product of entries of two tables of about sqrt(order).
template <class Real>
class RootTable {
 public:
  explicit RootTable(Size order) {
    while (Size{1} << (2 * shift_) < order) {
      ++shift_;
    }
    for (Size i = 0; i < Size{1} << shift_; ++i) {
      fine_.emplace_back(unit_root(i, order));
      coarse_.emplace_back(unit_root(Wide{i} << shift_, order));
    }
  }

  /// `power` is in [0, order).
  std::complex<Real> operator()(Size power) const {
    return times(coarse_[power >> shift_], fine_[power & ((Size{1} << shift_) - 1)]);
  }

 private:
  int shift_ = 0;
  std::vector<std::complex<Real>> fine_;
  std::vector<std::complex<Real>> coarse_;
};

}  // namespace fftarena::reference
