// Faults that only a real GPU can have. A transform of length 1 is a copy, so these variants take
// nothing else and need no FFT. `cuda-sound` has no fault, and must pass.

#include <thread>

#include <fftarena/cuda.hpp>
#include <fftarena/fft/variant.hpp>
#include <fftarena/module.hpp>

namespace fftarena::fft {
namespace {

class CopyPlan final : public Plan {
 public:
  CopyPlan(std::string fault, const Problem& problem, const Buffers& buffers, const Device& device)
      : fault_(std::move(fault)),
        buffers_(buffers),
        bytes_(problem.input().span_bytes()),
        stream_(cuda::stream_of(device)) {}

  void execute() override {
    if (fault_ == "hidden-allocation") {
      void* memory = nullptr;
      cuda::check(cudaMalloc(&memory, 128 * mebibyte), "allocating");
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      cuda::check(cudaFree(memory), "freeing");
    }
    const Size extra = fault_ == "past-the-end" ? 8 : 0;
    cuda::check(cudaMemcpyAsync(buffers_.output, buffers_.input, bytes_ + extra, cudaMemcpyDefault,
                                fault_ == "other-stream" ? other_.get() : stream_),
                "copying");
    // Waiting for it makes sure that only the missing wait for the input can be what is caught.
    other_.synchronize();
  }

 private:
  std::string fault_;
  Buffers buffers_;
  Size bytes_;
  cudaStream_t stream_;
  cuda::Stream other_;
};

class CopyVariant final : public Variant {
 public:
  explicit CopyVariant(std::string fault) : fault_(std::move(fault)) {}

  [[nodiscard]] VariantInfo info() const override {
    return {.name = "cuda-" + fault_, .device = "cuda"};
  }
  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return problem.points() == 1 ? Refusal() : "it takes length 1 only";
  }
  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return std::make_unique<CopyPlan>(fault_, problem, buffers, *context.device);
  }

 private:
  std::string fault_;
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  for (const char* fault : {"sound", "other-stream", "past-the-end", "hidden-allocation"}) {
    registry.add(std::make_shared<fftarena::fft::CopyVariant>(fault));
  }
}
