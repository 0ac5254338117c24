#pragma once

#include <cstring>

#include <fftarena/host_device.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::lattice {

/// Fewer nodes do not repay threads.
inline constexpr Size threaded_nodes = 16384;

/// One register of AVX2, or two of an older or another processor.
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

}  // namespace fftarena::lattice
