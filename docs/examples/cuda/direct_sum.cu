// A plug-in for the fft suite: the DFT's formula on the GPU, with a thread for each frequency.

#include <fftarena/fft/variant.hpp>
#include <fftarena/kernel.hpp>
#include <fftarena/module.hpp>

using namespace fftarena;

struct Sums {
  const float2* input;
  float2* output;
  Size length;
};

__global__ void add_up(Sums sums) {
  if (const Size k = item_number(); k < sums.length) {
    double2 sum{};
    for (Size j = 0; j < sums.length; ++j) {
      const float2 x = sums.input[j];
      const double turn = -2.0 * (j * k % sums.length) / sums.length;
      sum.x += x.x * cospi(turn) - x.y * sinpi(turn);
      sum.y += x.x * sinpi(turn) + x.y * cospi(turn);
    }
    sums.output[k] = {static_cast<float>(sum.x), static_cast<float>(sum.y)};
  }
}

struct DirectSum : fft::Variant {
  VariantInfo info() const override { return {.name = "direct-sum", .device = "cuda"}; }
  Refusal refusal(const fft::Problem& problem, const VariantContext&) const override {
    const bool plain = to_string(problem) == "ocf" + std::to_string(problem.points());
    return plain && problem.precision == Precision::f32 ? Refusal() : "it takes ocfN in f32";
  }
  std::unique_ptr<fft::Plan> plan(const fft::Problem& problem, const fft::Buffers& buffers,
                                  const VariantContext& context) const override {
    const Sums sums{static_cast<float2*>(buffers.input), static_cast<float2*>(buffers.output),
                    problem.points()};
    cudaStream_t stream = cuda::stream_of(*context.device);
    return fft::plan_calling([=] { launch(add_up, thread_for_each(sums.length), stream, sums); });
  }
};

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<DirectSum>());
}
