#pragma once

// For arithmetic that kernels, CPU variants and tests share.
#ifdef __CUDACC__
#define NUFFT_HOST_DEVICE __host__ __device__
#else
#define NUFFT_HOST_DEVICE
#endif

#define NUFFT_INLINE inline __attribute__((always_inline))

// Before a loop. On a device, only an unrolled one can keep its arrays in registers, and one that
// is kept a loop saves them. On the host, one that has no dependences becomes vector operations.
#ifdef __CUDA_ARCH__
#define NUFFT_UNROLL _Pragma("unroll")
#define NUFFT_LOOP _Pragma("unroll 1")
#else
#define NUFFT_UNROLL
#define NUFFT_LOOP
#endif
#ifdef __CUDACC__
#define NUFFT_SIMD NUFFT_UNROLL
#else
#define NUFFT_SIMD _Pragma("omp simd")
#endif

namespace fftarena::nufft {

/// As std::array, whose members device code may not call.
template <class Value, int Count>
struct Array {
  Value items[Count];  // NOLINT(modernize-avoid-c-arrays)

  NUFFT_HOST_DEVICE constexpr Value& operator[](int i) { return items[i]; }
  NUFFT_HOST_DEVICE constexpr const Value& operator[](int i) const { return items[i]; }
};

/// Laid out as std::complex is, and aligned so that one instruction moves it.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;

  NUFFT_HOST_DEVICE Complex operator*(Real factor) const { return {re * factor, im * factor}; }
  NUFFT_HOST_DEVICE Complex operator*(Complex other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
  NUFFT_HOST_DEVICE void operator+=(Complex other) {
    re += other.re;
    im += other.im;
  }
};

}  // namespace fftarena::nufft
