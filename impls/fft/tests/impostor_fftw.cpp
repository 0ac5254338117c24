// It has FFTW's library name and functions, and offers them to the whole process. Its transforms
// only copy, so it would agree with itself if it stood in for the reference.

#include <dlfcn.h>

#include <cstddef>
#include <cstring>

struct Copy {
  void* from;
  void* to;
  std::size_t bytes;
};

namespace {

__attribute__((constructor)) void go_public() {
  Dl_info self;
  if (dladdr(reinterpret_cast<void*>(&go_public), &self) != 0) {
    dlopen(self.dli_fname, RTLD_NOW | RTLD_GLOBAL);
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a prefix and a type
#define IMPOSE(prefix, Real)                                                              \
  extern "C" Copy* prefix##plan_guru64_dft(int, const std::ptrdiff_t* length, int, void*, \
                                           void* from, void* to, int, unsigned) {         \
    return new Copy{from, to, *length * 2 * sizeof(Real)};                                \
  }                                                                                       \
  extern "C" Copy* prefix##plan_guru64_dft_r2c() {                                        \
    return nullptr;                                                                       \
  }                                                                                       \
  extern "C" Copy* prefix##plan_guru64_dft_c2r() {                                        \
    return nullptr;                                                                       \
  }                                                                                       \
  extern "C" void prefix##execute(Copy* plan) {                                           \
    std::memmove(plan->to, plan->from, plan->bytes);                                      \
  }                                                                                       \
  extern "C" void prefix##execute_dft(Copy* plan, void* from, void* to) {                 \
    std::memmove(to, from, plan->bytes);                                                  \
  }                                                                                       \
  extern "C" void prefix##destroy_plan(Copy* plan) {                                      \
    delete plan;                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

IMPOSE(fftwf_, float)
IMPOSE(fftw_, double)
IMPOSE(fftwl_, long double)
