// Chooses between the fused FFT's two kernels.

#include "impls/fft/kernels/plan.hpp"

namespace fftarena::kernels::fft::automatic {
namespace {

std::optional<Size> prebuilt_bytes(const Request& request, const Context& context) try {
  return fused::algorithm().estimate(request, context);
} catch (const Unsupported&) {
  return std::nullopt;
}

/// Only a plan finds out whether it needs NVRTC, so the bound holds for both.
Size bytes_for_either(const Request& request, const Context& context) {
  return std::max(mixed::algorithm().estimate(request, context),
                  prebuilt_bytes(request, context).value_or(0));
}

std::unique_ptr<Plan> plan_for_either(const Request& request, Context& context) try {
  return mixed::algorithm().plan(request, context);
} catch (const Unsupported&) {
  if (!prebuilt_bytes(request, context)) {
    throw;
  }
  return fused::algorithm().plan(request, context);
}

}  // namespace

Algorithm algorithm() {
  return {bytes_for_either, plan_for_either};
}

}  // namespace fftarena::kernels::fft::automatic
