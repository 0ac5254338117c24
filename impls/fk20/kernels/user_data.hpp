#pragma once

// How kernels access the caller's arrays, and report invalid data in them.

#include <atomic>
#include <cstring>

#include <fftarena/runtime/sizes.hpp>

#include "impls/fk20/kernels/arithmetic/field.hpp"

namespace fftarena::kernels::fk20 {

/// On the host, these two take any alignment.
template <class Value>
FK20_INLINE decltype(auto) load(const Value* from) {
#ifdef __CUDA_ARCH__
  return *from;
#else
  const void* bytes = from;
  Value value;
  std::memcpy(&value, bytes, sizeof(Value));
  return value;
#endif
}

template <class Value>
FK20_INLINE void store(void* to, const Value& value) {
#ifdef __CUDA_ARCH__
  *static_cast<Value*>(to) = value;
#else
  std::memcpy(to, &value, sizeof(Value));
#endif
}

/// Keeps the lowest index at which any thread has found invalid data.
struct InvalidIndex {
  static constexpr unsigned long long none = ~0ULL;

  unsigned long long* lowest;
  /// The index of the kernel's first element in the caller's array.
  Size offset;

  FK20_INLINE void record(Size index) const {
    const unsigned long long own = offset + index;
#ifdef __CUDA_ARCH__
    atomicMin(lowest, own);
#else
    const std::atomic_ref shared(*lowest);
    for (auto seen = shared.load(); own < seen && !shared.compare_exchange_weak(seen, own);) {
    }
#endif
  }

  /// Records a scalar that is at or above r, and returns zero in its place.
  [[nodiscard]] FK20_INLINE Fr checked(const Fr& scalar, Size index) const {
    if (is_reduced<ModulusR>(scalar.limbs)) {
      return scalar;
    }
    record(index);
    return {};
  }
};

}  // namespace fftarena::kernels::fk20
