#include "harness/core/float_state.hpp"

#include <cfenv>
#include <limits>

#ifdef __x86_64__
#include <fpu_control.h>
#include <xmmintrin.h>
#endif

namespace fftarena {
namespace {

/// Null if the controls are the default ones.
const char* changed_control() {
  if (std::fegetround() != FE_TONEAREST) {
    return "the rounding mode changed";
  }
#ifdef __x86_64__
  // SSE and the x87 unit, which has long double, have a register each.
  constexpr unsigned denormals_are_zero = 0x40;
  const unsigned sse = _mm_getcsr();
  fpu_control_t x87 = 0;
  _FPU_GETCW(x87);
  if ((sse & _MM_ROUND_MASK) != 0) {
    return "the rounding mode changed";
  }
  if ((sse & (_MM_FLUSH_ZERO_MASK | denormals_are_zero)) != 0) {
    return (sse & _MM_FLUSH_ZERO_MASK) != 0 ? "flush-to-zero on" : "denormals-are-zero on";
  }
  if ((sse & _MM_MASK_MASK) != _MM_MASK_MASK || fegetexcept() != 0) {
    return "floating-point exceptions unmasked";
  }
  return (x87 & _FPU_EXTENDED) != _FPU_EXTENDED ? "the x87 unit's precision lowered" : nullptr;
#else
  if (fegetexcept() > 0) {
    return "floating-point exceptions unmasked";
  }
  const volatile float smallest = std::numeric_limits<float>::min();
  return smallest / 2 == 0 ? "flush-to-zero on" : nullptr;
#endif
}

}  // namespace

std::optional<std::string> restore_float_state() {
  const char* change = changed_control();
  if (change == nullptr) {
    return std::nullopt;
  }
  std::fesetenv(FE_DFL_ENV);
  return change;
}

std::optional<std::string> restore_float_state_of_all_threads() {
  auto first = restore_float_state();
#pragma omp parallel
  if (const auto change = restore_float_state()) {
#pragma omp critical
    first = first.value_or(*change + " in an OpenMP thread");
  }
  return first;
}

}  // namespace fftarena
