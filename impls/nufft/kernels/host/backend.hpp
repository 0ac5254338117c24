#pragma once

#include "impls/nufft/kernels/bins.hpp"
#include "impls/nufft/kernels/host/fftw_module.hpp"
#include "impls/nufft/kernels/oversampling.hpp"

namespace fftarena::kernels::nufft {

class HostBackend final : public Backend {
 public:
  HostBackend(Context& owner, Precision real, const Tuning& knobs)
      : Backend(owner, real, knobs, Profile::bessel) {}

  [[nodiscard]] Kernel kernel(const Problem& problem) const override {
    return chosen_kernel(problem, tuning, FFTARENA_HOST);
  }
  [[nodiscard]] Size max_members(const Gridding& one) const override;
  std::unique_ptr<Gridder> make_gridder(const Gridding& gridding) override;
  std::unique_ptr<FineGrid> make_fine_grid(const FineGridSpec& spec) override;
  [[nodiscard]] Size gridder_bytes(const Gridding& gridding) const override;
  [[nodiscard]] Size fine_grid_bytes(const FineGridSpec& spec) const override;
  Extents extents(const PointSet& points, int rank) override;
  void tabulate(const Type3Factors& factors, void* table) override;
  void multiply(const void* values, const void* factors, void* products, Size count) override;
  [[nodiscard]] bool measures() const override { return context.tunes(); }
};

/// Loads it at the first call. Throws Unsupported, with the cause, if that fails.
const FftwModule& fftw_module();

}  // namespace fftarena::kernels::nufft
