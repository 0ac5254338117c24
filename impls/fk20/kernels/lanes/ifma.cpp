// The one file that is compiled for AVX-512.

#include "impls/fk20/kernels/lanes/lane_steps.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace fftarena::kernels::fk20 {
namespace {

// NOLINTBEGIN(portability-simd-intrinsics)
struct Ifma {
#ifdef __x86_64__
  static FFTARENA_INLINE void add_low(LaneVector& sum, const LaneVector& a, const LaneVector& b) {
    sum = LaneVector(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
  }
  static FFTARENA_INLINE void add_high(LaneVector& sum, const LaneVector& a, const LaneVector& b) {
    sum = LaneVector(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
  }
#else
  static void add_low(const auto&... /*operands*/) { __builtin_trap(); }
  static void add_high(const auto&... /*operands*/) { __builtin_trap(); }
#endif
};
// NOLINTEND(portability-simd-intrinsics)

using Steps = LaneSteps<Ifma>;

}  // namespace

LaneNumber IfmaSteps::multiply(const LaneNumber& a, const LaneNumber& b) {
  return Steps::multiply(a, b);
}

LaneNumber IfmaSteps::square(const LaneNumber& a) {
  return Steps::square(a);
}

LaneNumber IfmaSteps::add(const LaneNumber& a, const LaneNumber& b) {
  return Steps::add(a, b);
}

LaneNumber IfmaSteps::subtract(const LaneNumber& a, const LaneNumber& b) {
  return Steps::subtract(a, b);
}

LaneNumber IfmaSteps::select(LaneMask which, const LaneNumber& if_set, const LaneNumber& if_clear) {
  return Steps::select(which, if_set, if_clear);
}

LaneNumber IfmaSteps::gather(const Limbs<12>* const* numbers) {
  return Steps::gather(numbers);
}

}  // namespace fftarena::kernels::fk20
