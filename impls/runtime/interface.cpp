// The functions of <fftarena/kernels/common.h>.

#include "impls/runtime/boundary.hpp"

#ifdef FFTARENA_HAVE_CUDA
#include <fftarena/runtime/cufft.hpp>
#endif

using namespace fftarena;
using namespace fftarena::kernels;

namespace {

fftarena_status query(fftarena_plan* plan, const fftarena_value** values, size_t* count,
                      const std::function<Numbers()>& read) {
  return with_plan(plan, std::nullopt, [&] {
    require(static_cast<void*>(values), "values");
    require(count, "count");
    plan->numbers = read();
    plan->values.clear();
    for (const auto& [name, value] : plan->numbers) {
      plan->values.push_back({name.c_str(), value});
    }
    *values = plan->values.data();
    *count = plan->values.size();
  });
}

}  // namespace

#ifdef FFTARENA_HAVE_CUDA
fftarena_status fftarena_cufft_version(const char** version) {
  return guarded([&] {
    require(static_cast<void*>(version), "version");
    static const std::string release = cufft::release();
    *version = release.c_str();
  });
}
#else
std::unique_ptr<Context> kernels::make_cuda_context(const fftarena_options& /*options*/) {
  throw Unsupported("this build has no CUDA");
}

fftarena_status fftarena_cufft_version(const char** /*version*/) {
  return guarded([] { make_cuda_context({}); });
}
#endif

const char* fftarena_version() {
  return FFTARENA_VERSION;
}

void fftarena_plan_destroy(fftarena_plan* plan) {
  if (plan != nullptr) {
    // cuFFT's plans must be destroyed on their own device.
    with_plan(plan, std::nullopt, [&] { plan->plan.reset(); });
    delete plan;
  }
}

fftarena_status fftarena_plan_workspace_bytes(fftarena_plan* plan, size_t* bytes) {
  return with_plan(plan, std::nullopt, [&] {
    require(bytes, "bytes");
    *bytes = plan->context->workspace_bytes();
  });
}

fftarena_status fftarena_plan_set_workspace(fftarena_plan* plan, void* workspace, size_t bytes) {
  return with_plan(plan, std::nullopt, [&] {
    plan->context->set_workspace(workspace, static_cast<Size>(std::min<size_t>(bytes, INT64_MAX)));
  });
}

fftarena_status fftarena_plan_wait(fftarena_plan* plan, void* stream) {
  return with_plan(plan, stream, [&] {
    plan->context->synchronize();
    plan->plan->check_data();
  });
}

fftarena_status fftarena_plan_metrics(fftarena_plan* plan, const fftarena_value** values,
                                      size_t* count) {
  return query(plan, values, count, [&] { return plan->plan->metrics(); });
}

fftarena_status fftarena_plan_time_next(fftarena_plan* plan) {
  return with_plan(plan, std::nullopt, [&] { plan->times_next = true; });
}

fftarena_status fftarena_plan_phase_times(fftarena_plan* plan, const fftarena_value** values,
                                          size_t* count) {
  return query(plan, values, count, [&] { return plan->context->phase_times(); });
}
