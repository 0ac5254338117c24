// By itself, so that asking links none of the kernels.

#include "impls/fk20/kernels/lanes/ifma_backend.hpp"

namespace fftarena::kernels::fk20 {

bool has_ifma() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma");
#else
  return false;
#endif
}

}  // namespace fftarena::kernels::fk20
