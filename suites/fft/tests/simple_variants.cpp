// Variants that know one contiguous transform and nothing else, behind the adapter. Each comes for
// the host, and as mock-NAME for the mock device.

#include <cstring>

#include <fftarena/fft/adapter.hpp>
#include <fftarena/module.hpp>

#include "impls/fft/variants/fftw/linked_fftw.hpp"

namespace fftarena::fft {
namespace {

class SimpleVariant final : public Variant {
 public:
  SimpleVariant(std::string habit, std::string device)
      : habit_(std::move(habit)), device_(std::move(device)) {}

  [[nodiscard]] VariantInfo info() const override {
    return {.name = (device_.empty() ? "" : "mock-") + habit_, .device = device_};
  }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return problem.points() == 13 ? Refusal("it fears " + to_string(problem)) : std::nullopt;
  }

  [[nodiscard]] bool destroys_input(const Problem& problem) const override {
    return problem.is_complex_to_real();
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    if (problem.members() > 1 || buffers.input == buffers.output ||
        !problem.input().is_contiguous() || !problem.output().is_contiguous() ||
        reinterpret_cast<std::uintptr_t>(buffers.input) % 16 != 0) {
      throw std::logic_error("it got " + to_string(problem));
    }
    const std::shared_ptr<Plan> inner = make_fftw_plan(linked_fftw(), problem, buffers, {});
    auto* output = static_cast<std::byte*>(buffers.output);
    const Size bytes = problem.output().span_bytes();
    return plan_calling([=, this, &context, calls = 0]() mutable {
      if (context.device != nullptr) {
        context.device->synchronize();
      }
      if (habit_ != "skips-a-call" || ++calls != 3) {
        inner->execute();
      }
      if (habit_ == "overruns") {
        std::memset(output + bytes, 0, 8);
      }
    });
  }

 private:
  std::string habit_;
  std::string device_;
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  using namespace fftarena::fft;
  for (const char* habit : {"simple", "skips-a-call", "overruns"}) {
    for (const char* device : {"", "mock"}) {
      registry.add(adapt(std::make_shared<SimpleVariant>(habit, device)));
    }
  }
}
