// cuFFT with planted faults, for gate_check.py and race_check.py. A transform of length 1024 waits
// `delay` seconds, and one of length 256 is off by the factor 1 + `error`.

#include <fftarena/cufft.hpp>
#include <fftarena/fft/variant.hpp>
#include <fftarena/kernel.hpp>
#include <fftarena/module.hpp>

#include "impls/fft/benchmarks/planted.hpp"

namespace fftarena {
namespace {

struct Scaling {
  float* values;
  Size count;
  float error;
};

__global__ void spoil(Scaling scaling) {
  if (const Size i = item_number(); i < scaling.count) {
    scaling.values[i] += scaling.values[i] * scaling.error;
  }
}

class PlantedPlan final : public fft::Plan {
 public:
  PlantedPlan(long long length, Size members, const fft::Buffers& buffers, Device& device)
      : plan_(1, &length, {}, {}, CUFFT_C2C, members, cuda::stream_of(device)),
        buffers_(buffers),
        device_(device),
        delay_(length == 1024 ? planted("delay") : 0),
        scaling_{static_cast<float*>(buffers.output), 2 * length * members,
                 static_cast<float>(length == 256 ? planted("error") : 0)} {
    if (plan_.work_bytes() > 0) {
      throw Unsupported("it has no workspace");
    }
  }

  void execute() override {
    plan_.execute(buffers_.input, buffers_.output, CUFFT_FORWARD);
    if (delay_ > 0) {
      device_.hold(delay_);
    }
    if (scaling_.error > 0) {
      launch(spoil, thread_for_each(scaling_.count), cuda::stream_of(device_), scaling_);
    }
  }

 private:
  cufft::Plan plan_;
  fft::Buffers buffers_;
  Device& device_;
  double delay_;
  Scaling scaling_;
};

class Planted final : public fft::Variant {
 public:
  [[nodiscard]] VariantInfo info() const override { return {.name = "planted", .device = "cuda"}; }

  [[nodiscard]] Refusal refusal(const fft::Problem& problem,
                                const VariantContext& /*context*/) const override {
    const auto plain =
        "ocf" + std::to_string(problem.points()) + '*' + std::to_string(problem.members());
    return to_string(problem) == plain && problem.precision == Precision::f32
               ? Refusal()
               : "it takes ocfN*B in f32";
  }

  [[nodiscard]] std::unique_ptr<fft::Plan> plan(const fft::Problem& problem,
                                                const fft::Buffers& buffers,
                                                const VariantContext& context) const override {
    return std::make_unique<PlantedPlan>(problem.points(), problem.members(), buffers,
                                         *context.device);
  }
};

}  // namespace
}  // namespace fftarena

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::Planted>());
}
