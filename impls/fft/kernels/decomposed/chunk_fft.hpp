#pragma once

// The transforms of a chunk on the device. They hide behind other chunks' transfers, so cuFFT does
// them, which plans sooner. A pass of one large chunk has nothing to hide them behind, and takes
// the fused FFT where that makes fewer trips through memory.

#include "impls/fft/kernels/cufft_plan.hpp"
#include "impls/fft/kernels/mixed/program.hpp"

namespace fftarena::kernels::fft::decomposed {

class ChunkFft {
 public:
  /// Upper bounds, whichever FFT it takes.
  struct Needs {
    Size workspace_bytes;
    Size table_bytes;
  };
  static Needs needs(const Transform& transform, Size chunks);

  ChunkFft(const Transform& transform, Size chunks, Context& context, cudaStream_t stream);

  [[nodiscard]] bool is_fused() const { return fused_.has_value(); }
  [[nodiscard]] Size work_bytes() const;
  void execute(void* input, void* output, std::byte* workspace) const;

 private:
  cudaStream_t stream_;
  /// It has one of these.
  std::optional<mixed::Program> fused_;
  std::optional<CufftPlan> cufft_;
};

}  // namespace fftarena::kernels::fft::decomposed
