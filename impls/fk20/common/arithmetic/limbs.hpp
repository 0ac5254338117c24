#pragma once

#include <cstdint>

// For arithmetic that kernels, CPU variants and tests share.
#ifdef __CUDACC__
#define FK20_HOST_DEVICE __host__ __device__
#else
#define FK20_HOST_DEVICE
#endif

#define FK20_INLINE FK20_HOST_DEVICE inline __attribute__((always_inline))

// Before a loop. Only an unrolled one can keep its limbs in registers.
#ifdef __CUDA_ARCH__
#define FK20_UNROLL _Pragma("unroll")
#define FK20_LOOP _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define FK20_UNROLL
#define FK20_LOOP
#else
#define FK20_UNROLL _Pragma("GCC unroll 12")
#define FK20_LOOP
#endif

namespace fftarena::fk20 {

/// As std::array, whose members device code may not call.
template <class Value, int Count>
struct Array {
  Value items[Count];  // NOLINT(modernize-avoid-c-arrays)

  FK20_HOST_DEVICE constexpr Value& operator[](int i) { return items[i]; }
  FK20_HOST_DEVICE constexpr const Value& operator[](int i) const { return items[i]; }
};

using Limb = std::uint32_t;

/// A number, least significant limb first. It is aligned so that one instruction moves four.
template <int Count>
struct alignas(16) Limbs {
  Limb items[Count];  // NOLINT(modernize-avoid-c-arrays)

  FK20_HOST_DEVICE constexpr Limb& operator[](int i) { return items[i]; }
  FK20_HOST_DEVICE constexpr const Limb& operator[](int i) const { return items[i]; }
};

}  // namespace fftarena::fk20
