#pragma once

#include <cstring>

#include <fftarena/runtime/host_device.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::lattice {

/// Loops over fewer nodes than this run on one thread.
inline constexpr Size parallel_threshold = 16384;

/// 32 bytes: one AVX2 register, or two of SSE or NEON.
template <class Real>
struct Vectors {
  using Type [[gnu::vector_size(32)]] = Real;
  static constexpr int lanes = 32 / sizeof(Real);

  static FFTARENA_INLINE Type load(const Real* from) {
    Type vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
  }

  static FFTARENA_INLINE void store(Real* to, Type vector) {
    std::memcpy(to, &vector, sizeof vector);
  }
};

}  // namespace fftarena::kernels::lattice
