#include <fftarena/runtime/clock.hpp>

#include <chrono>

// NVTX is headers only: it links nothing, and calls into a profiler only when one is attached.
#ifdef FFTARENA_HAVE_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace fftarena {

std::int64_t Stopwatch::now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

TraceRange::TraceRange([[maybe_unused]] const char* name) {
#ifdef FFTARENA_HAVE_NVTX
  nvtxRangePushA(name);
#endif
}

TraceRange::~TraceRange() {
#ifdef FFTARENA_HAVE_NVTX
  nvtxRangePop();
#endif
}

}  // namespace fftarena
