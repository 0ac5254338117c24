// The decomposed FFT's dealings with the host's memory: the caller's arrays, and its own.

#include <fmt/format.h>

#include <fftarena/runtime/cuda.hpp>

#include "impls/fft/kernels/decomposed/pipeline.hpp"
#include "impls/fft/kernels/decomposed/planner.hpp"
#include "impls/fft/kernels/decomposed/widened.hpp"

namespace fftarena::kernels::fft::decomposed {
namespace {

/// Ordinary memory that is pinned afterwards can have huge pages, unlike cudaMallocHost's.
HostArray allocate_pinned(const HostArray& memory, Size bytes) {
  cuda::check(cudaHostRegister(memory.get(), bytes, cudaHostRegisterDefault),
              ("pinning " + format_bytes(bytes)).c_str());
  return {memory.get(), [memory](std::byte* start) { cudaHostUnregister(start); }};
}

class DecomposedPlan final : public Plan {
 public:
  DecomposedPlan(const Request& request, Context& context)
      : Plan(request.transform, context),
        needs_pinned_(request.location == FFTARENA_FFT_PINNED_MEMORY),
        host_(make_host_context({})) {
    const AllocateOnHost pageable = host_allocator(request.max_host_bytes);
    const auto pinned = [&](Size bytes) { return allocate_pinned(pageable(bytes), bytes); };
    plan_ = plan_or_widen(request, context, pinned,
                          [&](const Request& own) { return make_pipeline(own, context, pinned); });
    is_widened_ = plan_->metrics().contains("widened");
  }

  void check_array(const char* name, const void* array, Size alignment) const override {
    host_->check_array(name, array, 1, alignment);
    cudaPointerAttributes attributes{};
    cuda::check(cudaPointerGetAttributes(&attributes, array), "looking up a pointer");
    if (needs_pinned_ ? attributes.type != cudaMemoryTypeHost
                      : attributes.type == cudaMemoryTypeDevice) {
      throw UsageError(fmt::format("{} is not in {}host memory, as the plan's location says", name,
                                   needs_pinned_ ? "pinned " : ""));
    }
  }

  void execute(const void* input, void* output) override {
    if ((is_widened_ || !needs_pinned_) && is_capturing(context())) {
      throw Unsupported("the host's threads copy this plan's data, so a graph cannot capture it");
    }
    plan_->execute(input, output);
  }

  [[nodiscard]] Numbers metrics() const override { return plan_->metrics(); }

 private:
  bool needs_pinned_;
  bool is_widened_ = false;
  std::unique_ptr<Context> host_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace

Algorithm algorithm() {
  return {[](const Request& request, const Context& /*context*/) {
            check_largest_prime(request.transform, request.max_device_bytes);
            return device_budget(request);
          },
          [](const Request& request, Context& context) -> std::unique_ptr<Plan> {
            check_largest_prime(request.transform, request.max_device_bytes);
            return std::make_unique<DecomposedPlan>(request, context);
          }};
}

}  // namespace fftarena::kernels::fft::decomposed
