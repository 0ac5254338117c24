#pragma once

#include "reference/fft/dft.hpp"

namespace fftarena::reference {

/// The cosine and sine transforms of types 1 to 4, as SciPy's dctn and dstn define them. Along an
/// axis of length n, all eight are
///
///     y[k] = sum_j w[j] x[j] cos(pi (j + a) (k + b) / m),   or the same with sin.
///
/// m is n, but n - 1 for a DCT-I and n + 1 for a DST-I. The weight w is 2, but 1 where j + a is 0
/// or m. The sum is the real or imaginary part of a DFT of length 2m, between two phase factors.
template <class Real>
class TrigonometricTransform {
 public:
  struct Kind {
    bool is_sine;
    int type;
    /// Multiplies x by sqrt(2) where j + a is 0 or m, and divides y by it where k + b is. The
    /// transform is then orthogonal, but for a factor of sqrt(2m).
    bool is_orthogonal;
  };

  TrigonometricTransform(const Lengths& lengths, Size members, Kind kind);

  /// Replaces the real parts of `members` contiguous arrays by their transforms.
  void operator()(std::complex<Real>* data);

 private:
  struct Pass {
    Size length;
    Size stride;
    /// 2m.
    Size period;
    /// How many lines one call of `transform` takes.
    Size block;
    Transform<Real> transform;
    std::vector<std::complex<Real>> before = {};
    std::vector<std::complex<Real>> after = {};
  };

  Size count_;
  bool is_sine_;
  std::vector<Pass> passes_;
};

}  // namespace fftarena::reference
