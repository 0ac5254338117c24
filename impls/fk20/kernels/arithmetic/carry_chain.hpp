#pragma once

#include "impls/fk20/kernels/arithmetic/limbs.hpp"

namespace fftarena::kernels::fk20 {

/// A sequence of additions with carry, or of subtractions with borrow. A device uses the thread's
/// one carry flag, so two chains must not be interleaved. The host emulates it, for the tests.
class CarryChain {
 public:
  FK20_INLINE Limb add(Limb a, Limb b) {
#ifdef __CUDA_ARCH__
    if (begin()) {
      asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
      asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    return a;
#else
    return split(std::uint64_t{a} + b + state_);
#endif
  }

  FK20_INLINE Limb subtract(Limb a, Limb b) {
#ifdef __CUDA_ARCH__
    if (begin()) {
      asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
      asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    return a;
#else
    return split(std::uint64_t{a} - b - state_);
#endif
  }

  /// Adds a b to two limbs. ptxas makes one wide multiply-add of the pair.
  FK20_INLINE void add_product(Limb& low, Limb& high, Limb a, Limb b) {
#ifdef __CUDA_ARCH__
    if (begin()) {
      asm volatile(
          "{.reg .u32 t; mad.lo.cc.u32 t, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1; mov.u32 %0, "
          "t;}"
          : "+r"(low), "+r"(high)
          : "r"(a), "r"(b));
    } else {
      asm volatile(
          "{.reg .u32 t; madc.lo.cc.u32 t, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1; mov.u32 %0, "
          "t;}"
          : "+r"(low), "+r"(high)
          : "r"(a), "r"(b));
    }
#else
    const std::uint64_t product = std::uint64_t{a} * b;
    low = add(low, static_cast<Limb>(product));
    high = add(high, static_cast<Limb>(product >> 32));
#endif
  }

 private:
#ifdef __CUDA_ARCH__
  /// Whether this is the first operation. It folds to a constant.
  FK20_INLINE bool begin() { return state_++ == 0; }
#else
  FK20_INLINE Limb split(std::uint64_t wide) {
    state_ = static_cast<Limb>(wide >> 32) & 1;
    return static_cast<Limb>(wide);
  }
#endif

  /// The operations so far on a device, and the carry on the host.
  Limb state_ = 0;
};

}  // namespace fftarena::kernels::fk20
