#include "impls/fft/kernels/decomposed/chunk_fft.hpp"

namespace fftarena::kernels::fft::decomposed {
namespace {

/// It must not take more of the budget than a small share of the chunk.
std::optional<mixed::Design> fused_design(const Transform& transform, Size chunks) try {
  const Size bytes = transform.input().span_bytes();
  if (chunks > 1 || transform.is_real || transform.axes.size() < 2 ||
      bytes < cuda::attribute(cudaDevAttrL2CacheSize) / 4) {
    return std::nullopt;
  }
  Request request{transform, FFTARENA_FFT_DEVICE_MEMORY, 0, 0, {}};
  for (request.tuning.route = 1; request.tuning.route <= 8; ++request.tuning.route) {
    if (mixed::Design design = mixed::design_for(request); design.workspace_bytes <= bytes / 16) {
      return design;
    }
  }
  return std::nullopt;
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace

ChunkFft::Needs ChunkFft::needs(const Transform& transform, Size chunks) {
  Needs most{CufftPlan(transform, nullptr).work_bytes(), 0};
  for (const Size length : transform.lengths()) {
    most.table_bytes += cufft_table_bytes(length, transform.complex_bytes());
  }
  if (const auto design = fused_design(transform, chunks)) {
    return {std::max(most.workspace_bytes, design->workspace_bytes),
            std::max(most.table_bytes, design->table_bytes)};
  }
  return most;
}

ChunkFft::ChunkFft(const Transform& transform, Size chunks, Context& context, cudaStream_t stream)
    : stream_(stream) {
  try {
    if (auto design = fused_design(transform, chunks)) {
      fused_.emplace(std::move(*design), context);
    }
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): with no NVRTC, cuFFT does it
  }
  if (!fused_) {
    cufft_.emplace(transform, stream);
  }
}

Size ChunkFft::work_bytes() const {
  return fused_ ? fused_->design().workspace_bytes : cufft_ ? cufft_->work_bytes() : 0;
}

void ChunkFft::execute(void* input, void* output, std::byte* workspace) const {
  if (fused_) {
    fused_->run(input, output, workspace, stream_);
  } else if (cufft_) {
    cufft_->use_work_area(workspace);
    cufft_->execute(input, output);
  }
}

}  // namespace fftarena::kernels::fft::decomposed
