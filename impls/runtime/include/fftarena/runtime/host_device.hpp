#pragma once

// For arithmetic that kernels, CPU variants and tests share.
#ifdef __CUDACC__
#define FFTARENA_HOST_DEVICE __host__ __device__
#else
#define FFTARENA_HOST_DEVICE
#endif

// Before a kernel's parameter, which then stays in constant memory. Pascal makes a copy.
#if defined(__CUDACC__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
#define FFTARENA_GRID_CONSTANT __grid_constant__
#else
#define FFTARENA_GRID_CONSTANT
#endif

#define FFTARENA_INLINE inline __attribute__((always_inline))

// Before a loop. On a device, only an unrolled one can keep its arrays in registers, and one that
// is kept a loop saves them. On the host, one that has no dependences becomes vector operations.
#ifdef __CUDA_ARCH__
#define FFTARENA_UNROLL _Pragma("unroll")
#define FFTARENA_LOOP _Pragma("unroll 1")
#else
#define FFTARENA_UNROLL
#define FFTARENA_LOOP
#endif
#ifdef __CUDACC__
#define FFTARENA_SIMD FFTARENA_UNROLL
#else
#define FFTARENA_SIMD _Pragma("omp simd")
#endif

// Before a function. The program stays portable, and still uses AVX2 and FMA where the processor
// has them.
#if defined(__x86_64__) && !defined(__clang__)
#define FFTARENA_FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define FFTARENA_FOR_EACH_PROCESSOR
#endif

namespace fftarena {

/// As std::array, whose members device code may not call.
template <class Value, int Count>
struct Array {
  Value items[Count];  // NOLINT(modernize-avoid-c-arrays)

  FFTARENA_HOST_DEVICE constexpr Value& operator[](int i) { return items[i]; }
  FFTARENA_HOST_DEVICE constexpr const Value& operator[](int i) const { return items[i]; }
};

/// Laid out as std::complex is, and aligned so that one instruction moves it.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;

  FFTARENA_HOST_DEVICE Complex operator*(Real factor) const { return {re * factor, im * factor}; }
  FFTARENA_HOST_DEVICE Complex operator*(Complex other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
  FFTARENA_HOST_DEVICE void operator+=(Complex other) {
    re += other.re;
    im += other.im;
  }
};

}  // namespace fftarena
