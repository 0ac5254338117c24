#pragma once

#include <cmath>

#include "impls/fft/kernels/fused/code.hpp"

namespace fftarena::kernels::fft::fused {

/// cos(pi n / 16), for n from 0 to 8.
template <class Real>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Real cosine(int n) {
  constexpr Array<double, 9> values{{1, 0.98078528040323044913, 0.92387953251128675613,
                                     0.83146961230254523708, 0.70710678118654752440,
                                     0.55557023301960222474, 0.38268343236508977173,
                                     0.19509032201612826785, 0}};
  return static_cast<Real>(values[n]);
}

/// a + w b and a - w b, in six multiply-adds.
template <class Real>
FFTARENA_HOST_DEVICE FFTARENA_INLINE void butterfly(Complex<Real>& a, Complex<Real>& b,
                                                    Complex<Real> w) {
  b = {a.re - w.re * b.re + w.im * b.im, a.im - w.re * b.im - w.im * b.re};
  a = {std::fma(Real{2}, a.re, -b.re), std::fma(Real{2}, a.im, -b.im)};
}

/// Decimation in time on the register bits from `First` to before `End`. A layer's twiddle is the
/// thread's own factor for it, times a root of unity for the group's earlier bits.
template <int Sign, int First, int End, class Real, int Count, int Bits>
FFTARENA_HOST_DEVICE FFTARENA_INLINE void transform_group(
    Array<Complex<Real>, Count>& values, const Array<Complex<Real>, Bits>& factors) {
  if constexpr (First < End) {
    transform_group<Sign, First, End - 1>(values, factors);
    constexpr int layer = End - 1;
    constexpr int roots = 1 << (layer - First);
    FFTARENA_UNROLL
    for (int i = 0; i < Count / 2; ++i) {
      const int low = (i >> layer << (layer + 1)) + i % (1 << layer);
      // In sixteenths of a half turn.
      const int angle = (low >> First) % roots * (16 / roots);
      Complex<Real> w = factors[layer];
      if (angle % 8 != 0) {
        w = w * Complex<Real>{cosine<Real>(angle % 8), Sign * cosine<Real>(8 - angle % 8)};
      }
      if (angle >= 8) {
        w = Sign < 0 ? Complex<Real>{w.im, -w.re} : Complex<Real>{-w.im, w.re};
      }
      butterfly(values[low], values[low + (1 << layer)], w);
    }
  }
}

/// The same for bits that are known only now. It has code for each choice.
template <int Sign, int First = 0, int End = 1, class Real, int Count, int Bits>
FFTARENA_HOST_DEVICE FFTARENA_INLINE void transform_bits(
    int first, int end, Array<Complex<Real>, Count>& values,
    const Array<Complex<Real>, Bits>& factors) {
  if constexpr (End <= Bits) {
    if (End == First + 1 && first != First) {
      transform_bits<Sign, First + 1, First + 2>(first, end, values, factors);
    } else if (end == End) {
      transform_group<Sign, First, End>(values, factors);
    } else {
      transform_bits<Sign, First, End + 1>(first, end, values, factors);
    }
  }
}

}  // namespace fftarena::kernels::fft::fused
