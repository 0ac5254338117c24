#pragma once

#include "impls/nufft/kernels/cuda/backend.hpp"

namespace fftarena::kernels::nufft {

Scheme tiled_scheme(const Gridding& gridding, const Tuning& tuning);

/// The library's CUDA backend. The baselines share its base, and so use cuFFT.
class TiledBackend final : public CudaBackend {
 public:
  TiledBackend(Context& owner, Precision real, const Tuning& knobs)
      : CudaBackend(owner, real, knobs, Profile::bessel, tiled_scheme) {}

  [[nodiscard]] Kernel kernel(const Problem& problem) const override;
  [[nodiscard]] Size max_members(const Gridding& one) const override;
  std::unique_ptr<FineGrid> make_fine_grid(const FineGridSpec& spec) override;
  [[nodiscard]] Size fine_grid_bytes(const FineGridSpec& spec) const override;
};

}  // namespace fftarena::kernels::nufft
