#pragma once

#include "impls/nufft/kernels/cuda/scheme.hpp"
#include "impls/nufft/kernels/mode_map.hpp"

namespace fftarena::kernels::nufft {

/// Its steps queue their work on the context's stream.
class CudaBackend : public Backend {
 public:
  /// The algorithm that spreads and interpolates. It throws Unsupported for a tuning that it lacks.
  using SchemeFor = std::function<Scheme(const Gridding&, const Tuning&)>;

  CudaBackend(Context& owner, Precision real, const Tuning& knobs, Profile shape,
              SchemeFor scheme_for)
      : Backend(owner, real, knobs, shape), scheme_for_(std::move(scheme_for)) {}

  std::unique_ptr<Gridder> make_gridder(const Gridding& gridding) override;
  std::unique_ptr<FineGrid> make_fine_grid(const FineGridSpec& spec) override;
  [[nodiscard]] Size gridder_bytes(const Gridding& gridding) const override;
  [[nodiscard]] Size fine_grid_bytes(const FineGridSpec& spec) const override;
  Extents extents(const PointSet& points, int rank) override;
  void tabulate(const Type3Factors& factors, void* table) override;
  void multiply(const void* values, const void* factors, void* products, Size count) override;

 private:
  /// Throws Unsupported if the device cannot run it.
  [[nodiscard]] Scheme checked_scheme(const Gridding& gridding) const;

  SchemeFor scheme_for_;
  Buffer block_extents_;
};

/// From the grid to the modes after spreading, or from the modes to the grid before interpolating.
template <class Real>
void deconvolve(const ModeMap<Real>& map, Direction direction, const void* from, void* to,
                cudaStream_t stream);

}  // namespace fftarena::kernels::nufft
