// The application may use this very FFTW, whose planner is global. So planning puts back what it
// changes there. The wisdom also matters to the harness, whose references must not inherit a
// measured plan.

#include "impls/nufft/kernels/host/fftw_module.hpp"

#include <dlfcn.h>
#include <fftw3.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <stdexcept>

// FFTW has these from 3.3.9 on. With an older one, they are null.
extern "C" int fftw_planner_nthreads();
extern "C" int fftwf_planner_nthreads();

/// FFTW's function of this name for the type `Real`.
#define FFTW(name)                                                                              \
  ([] {                                                                                         \
    using Function =                                                                            \
        std::conditional_t<sizeof(Real) == 4, decltype(&fftwf_##name), decltype(&fftw_##name)>; \
    static void* const found = own_symbol(sizeof(Real) == 4 ? "fftwf_" #name : "fftw_" #name);  \
    return reinterpret_cast<Function>(found);                                                   \
  }())

namespace fftarena::kernels {
namespace {

/// Looks only in the libraries that this module links. The loader would prefer any library that the
/// application has loaded globally, and MKL, as PyTorch loads it, has FFTW's names too.
void* own_symbol(const char* name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_symbol), &self);
  return dlsym(dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD), name);
}

/// Only FFTW's execution is thread-safe. It is recursive because a failure destroys the new plan.
std::recursive_mutex planner_mutex;

/// Locks the planner, and at its end restores the wisdom and the number of threads.
template <class Real>
class PlannerScope {
 public:
  explicit PlannerScope(const FftwRequest& request)
      : sets_limit_(request.trial_array != nullptr && request.seconds > 0) {
    // This comes first, because the threads' solvers are part of the wisdom's signature.
    if (FFTW(init_threads)() == 0) {
      throw std::runtime_error("FFTW cannot start its threads");
    }
    wisdom_.reset(FFTW(export_wisdom_to_string)());
    if (!wisdom_) {
      throw std::bad_alloc();
    }
    threads_ = FFTW(planner_nthreads) != nullptr ? FFTW(planner_nthreads)() : 1;
    FFTW(plan_with_nthreads)(request.threads);
    if (sets_limit_) {
      FFTW(set_timelimit)(request.seconds);
    }
  }

  ~PlannerScope() {
    FFTW(forget_wisdom)();
    FFTW(import_wisdom_from_string)(wisdom_.get());
    FFTW(plan_with_nthreads)(threads_);
    if (sets_limit_) {
      FFTW(set_timelimit)(FFTW_NO_TIMELIMIT);
    }
  }

 private:
  std::scoped_lock<std::recursive_mutex> lock_{planner_mutex};
  std::unique_ptr<char, void (*)(void*)> wisdom_{nullptr, std::free};
  int threads_;
  bool sets_limit_;
};

template <class Real>
FftwTransform plan(const FftwRequest& request) {
  using Element = std::conditional_t<sizeof(Real) == 4, fftwf_complex, fftw_complex>;
  using Plan = std::conditional_t<sizeof(Real) == 4, fftwf_plan_s, fftw_plan_s>;
  const PlannerScope<Real> scope(request);
  const bool measures = request.trial_array != nullptr;
  // FFTW_ESTIMATE looks at an array's alignment, and never touches it.
  alignas(256) std::array<Element, 64> stand_in{};
  Element* from = measures ? static_cast<Element*>(request.trial_array) : stand_in.data();
  Element* to = request.in_place ? from : from + (measures ? request.length : 32);
  const fftw_iodim64 axis{request.length, 1, 1};
  Plan* made = FFTW(plan_guru64_dft)(1, &axis, 0, nullptr, from, to, request.sign,
                                     measures ? FFTW_MEASURE : FFTW_ESTIMATE);
  if (made == nullptr) {
    throw std::runtime_error("FFTW has no plan for the fine grid");
  }
  const std::shared_ptr<Plan> kept(made, [](Plan* own) {
    const std::scoped_lock lock(planner_mutex);
    FFTW(destroy_plan)(own);
  });
  return [kept](void* input, void* output) {
    FFTW(execute_dft)(kept.get(), static_cast<Element*>(input), static_cast<Element*>(output));
  };
}

const FftwModule functions{
    static_cast<const char*>(own_symbol("fftw_version")), [](const FftwRequest& request) {
      return request.precision == Precision::f32 ? plan<float>(request) : plan<double>(request);
    }};

}  // namespace
}  // namespace fftarena::kernels

const fftarena::kernels::FftwModule* fftarena_fftw_module() {
  return &fftarena::kernels::functions;
}
