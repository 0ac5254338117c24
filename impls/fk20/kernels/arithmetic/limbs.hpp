#pragma once

#include <cstdint>

#include <fftarena/runtime/host_device.hpp>

#define FK20_INLINE FFTARENA_HOST_DEVICE FFTARENA_INLINE

// Before a loop. Only an unrolled one can keep its limbs in registers, on the host too.
#ifdef __CUDACC__
#define FK20_UNROLL FFTARENA_UNROLL
#else
#define FK20_UNROLL _Pragma("GCC unroll 13")
#endif

namespace fftarena::kernels::fk20 {

using Limb = std::uint32_t;

/// A number, least significant limb first. It is aligned for 128-bit loads and stores.
template <int Count>
struct alignas(16) Limbs {
  Limb items[Count];  // NOLINT(modernize-avoid-c-arrays)

  FFTARENA_HOST_DEVICE constexpr Limb& operator[](int i) { return items[i]; }
  FFTARENA_HOST_DEVICE constexpr const Limb& operator[](int i) const { return items[i]; }
};

}  // namespace fftarena::kernels::fk20
