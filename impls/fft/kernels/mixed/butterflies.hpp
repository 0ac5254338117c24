#pragma once

// DFTs of a few values in a thread's registers, and the twiddle factors that follow them.

#include "impls/fft/kernels/mixed/code.hpp"

namespace fftarena::kernels::fft::mixed {

template <class Real>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Complex<Real> operator+(Complex<Real> a, Complex<Real> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class Real>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Complex<Real> operator-(Complex<Real> a, Complex<Real> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class Real>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Complex<Real> conjugate(Complex<Real> a) {
  return {a.re, -a.im};
}

template <class Real>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Complex<Real> times_i(Complex<Real> a) {
  return {-a.im, a.re};
}

/// The length of a composite DFT's first stage: a whole prime power where that is not all of `n`,
/// since stages of coprime lengths need no twiddle factors between them. A prime gives itself.
FFTARENA_HOST_DEVICE constexpr int first_stage(int n) {
  int prime = 2;
  while (n > 1 && n % prime != 0) {
    ++prime;
  }
  int power = 1;
  while (n % (power * prime) == 0) {
    power *= prime;
  }
  if (power < n || n == 1) {
    return power;
  }
  return n % 8 == 0 ? 4 : prime;
}

/// For any length that divides the round's radix.
template <class Real, const RoundCode& Code, int Length>
struct Dft {
  using Value = Complex<Real>;
  using Values = Array<Value, Length>;

  /// exp(sign 2 pi i j / Length)
  FFTARENA_HOST_DEVICE static FFTARENA_INLINE Value root(int j) {
    const int at = 2 * j * static_cast<int>(Code.radix / Length);
    return {static_cast<Real>(static_cast<double>(Code.roots[at]) * root_unit),
            static_cast<Real>(static_cast<double>(Code.roots[at + 1]) * root_unit)};
  }

  FFTARENA_HOST_DEVICE static FFTARENA_INLINE Value rotated(Value value, int j) {
    if (4 * j == Length) {
      return times_i(value) * static_cast<Real>(Code.sign);
    }
    return j == 0 ? value : value * root(j);
  }

  /// Outputs k and Length - k share the sums and differences of inputs j and Length - j.
  FFTARENA_HOST_DEVICE static FFTARENA_INLINE void of_odd_prime(Values& values) {
    Values pairs;
    const Value first = values[0];
    FFTARENA_UNROLL
    for (int j = 1; j <= Length / 2; ++j) {
      pairs[j] = values[j] + values[Length - j];
      pairs[Length - j] = values[j] - values[Length - j];
      values[0] += pairs[j];
    }
    FFTARENA_UNROLL
    for (int k = 1; k <= Length / 2; ++k) {
      Value even = first + pairs[1] * root(k).re;
      Value odd = pairs[Length - 1] * root(k).im;
      FFTARENA_UNROLL
      for (int j = 2; j <= Length / 2; ++j) {
        const Value w = root(j * k % Length);
        even += pairs[j] * w.re;
        odd += pairs[Length - j] * w.im;
      }
      values[k] = even + times_i(odd);
      values[Length - k] = even - times_i(odd);
    }
  }

  /// Good and Thomas's algorithm for coprime stages, and else Cooley and Tukey's.
  template <int First, int Second>
  FFTARENA_HOST_DEVICE static FFTARENA_INLINE void in_two_stages(Values& values) {
    constexpr bool coprime = Second % First != 0 && First % Second != 0;
    Array<Array<Value, Second>, First> rows;
    FFTARENA_UNROLL
    for (int b = 0; b < Second; ++b) {
      Array<Value, First> column;
      FFTARENA_UNROLL
      for (int a = 0; a < First; ++a) {
        column[a] = values[(a * Second + b * (coprime ? First : 1)) % Length];
      }
      Dft<Real, Code, First>::of(column);
      FFTARENA_UNROLL
      for (int a = 0; a < First; ++a) {
        rows[a][b] = coprime ? column[a] : rotated(column[a], a * b);
      }
    }
    FFTARENA_UNROLL
    for (int a = 0; a < First; ++a) {
      Dft<Real, Code, Second>::of(rows[a]);
    }
    FFTARENA_UNROLL
    for (int k = 0; k < Length; ++k) {
      values[k] = rows[k % First][coprime ? k % Second : k / First];
    }
  }

  FFTARENA_HOST_DEVICE static FFTARENA_INLINE void of([[maybe_unused]] Values& values) {
    if constexpr (Length == 2) {
      values = {{values[0] + values[1], values[0] - values[1]}};
    } else if constexpr (first_stage(Length) < Length) {
      in_two_stages<first_stage(Length), Length / first_stage(Length)>(values);
    } else if constexpr (Length > 2) {
      of_odd_prime(values);
    }
  }
};

/// Multiplies value k by w^k, given the powers of w that a table's rows hold.
template <class Real, int Radix>
FFTARENA_HOST_DEVICE FFTARENA_INLINE void apply_twiddles(
    Array<Complex<Real>, Radix>& values, const Array<Complex<Real>, table_rows(Radix)>& powers) {
  constexpr int low = low_powers(Radix);
  FFTARENA_UNROLL
  for (int k = 1; k < Radix; ++k) {
    if (k % low != 0) {
      values[k] = values[k] * powers[k % low - 1];
    }
    if (k >= low) {
      values[k] = values[k] * powers[low - 2 + k / low];
    }
  }
}

}  // namespace fftarena::kernels::fft::mixed
