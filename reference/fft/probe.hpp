#pragma once

#include <array>
#include <complex>
#include <memory>
#include <random>
#include <vector>

#include "reference/fft/roots.hpp"

namespace fftarena::reference {

inline constexpr int draws = 8;

template <class Real>
using Draws = std::array<std::complex<Real>, draws>;

/// For one axis, `draws` random vectors of unit modulus, or their transforms.
///
/// A short axis has independent random phases. Transforming those on a long axis would cost as much
/// as the problem, so it gets a chirp under a random modulation (which is also a random shift):
///
///     w[k] = scale exp(i pi (a k^2 + b k + 2 m k) / n),   a = +1 or -1,  b + n even.
///
/// Its transform is again of this form, and the n modulations are orthogonal, so a projection's
/// mean square is still the squared norm.
template <class Real>
class Probe {
 public:
  static constexpr Size longest_short_axis = 4096;

  Probe(Size length, std::mt19937_64& random);

  [[nodiscard]] Probe transformed(int sign) const;
  /// The vectors conj(w[-k]).
  [[nodiscard]] Probe mirrored() const;

  [[nodiscard]] Draws<Real> at(Size k) const;

  /// `dot` takes runs that start at a multiple of this, and are at most this long.
  [[nodiscard]] Size block() const { return block_; }

  /// The sums of w[begin + i] values[i] over i < count. It overwrites the values.
  Draws<Real> dot(Size begin, Size count, std::complex<Real>* values) const;

 private:
  static constexpr Size chirp_block = 1024;

  [[nodiscard]] Size chirp_power(Size k) const;
  [[nodiscard]] Draws<Real> modulation(Size k) const;
  void tabulate_modulation();

  Size length_;
  Size block_;
  /// [draw][i]: the vectors themselves, or a chirp's exp(2 pi i m i / n) for i < block.
  std::vector<std::complex<Real>> table_;

  /// Of order 2n. Null for a short axis.
  std::shared_ptr<const RootTable<Real>> roots_;
  int a_ = 1;
  int b_ = 0;
  std::array<Size, draws> m_{};
  Draws<Real> scale_{};
};

}  // namespace fftarena::reference
