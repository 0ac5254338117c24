// The fine grid's FFT by the fused FFT's compiled kernel, which is pruned on every axis and
// deconvolves as it reads or writes the modes.

#include "impls/nufft/kernels/tiled/backend.hpp"
#include "impls/fft/kernels/mixed/program.hpp"
#include "impls/fft/kernels/mixed/pruned.hpp"
#include "impls/nufft/kernels/oversampling.hpp"

namespace fftarena::kernels::nufft {
namespace {

namespace mixed = fft::mixed;

/// A smaller grid is not worth a compilation, nor is one that other points would replace.
bool is_fused(const FineGridSpec& spec, const Tuning& tuning) {
  return tuning.prune == FFTARENA_NUFFT_FUSED ||
         (tuning.prune == 0 && !spec.follows_points &&
          spec.gridding.members * cell_count(spec.gridding.lengths) >= 1 << 16);
}

mixed::Design design_of(const FineGridSpec& spec) {
  const Gridding& gridding = spec.gridding;
  mixed::PrunedTransform pruned{
      gridding.precision, spec.sign,        gridding.direction == Direction::spread,
      gridding.members,   gridding.lengths, {}};
  Size factors = 0;
  for (const Size modes : spec.modes) {
    pruned.bands.push_back({modes, mode_position(0, static_cast<int>(modes), spec.order), factors});
    factors += modes;
  }
  const mixed::Limits limits = mixed::device_limits();
  return {mixed::pruned_route(pruned, limits), spec.sign, 1, limits};
}

/// For each axis, in the order of its modes.
template <class Real>
Buffer factors_of(Context& context, const FineGridSpec& spec) {
  const KernelTransform transform(spec.gridding.kernel);
  std::vector<Real> table;
  for (std::size_t axis = 0; axis < spec.modes.size(); ++axis) {
    const auto modes = static_cast<int>(spec.modes[axis]);
    const auto factors = deconvolution_factors(transform, modes, spec.gridding.lengths[axis]);
    for (int position = 0; position < modes; ++position) {
      table.push_back(
          static_cast<Real>(factors[std::abs(wave_number(position, modes, spec.order))]));
    }
  }
  return Buffer::copy_of(context, table);
}

class FusedGrid final : public FineGrid {
 public:
  FusedGrid(Context& context, const FineGridSpec& spec)
      : context_(context),
        factors_(spec.gridding.precision == Precision::f32 ? factors_of<float>(context, spec)
                                                           : factors_of<double>(context, spec)),
        program_(design_of(spec), context, factors_.data()),
        cells_(Buffer::scratch(context, spec.gridding.grid_bytes())),
        workspace_(Buffer::scratch(context, program_.design().workspace_bytes)) {}

  void* cells() override { return cells_.data(); }
  void to_modes(void* modes) override { run(cells(), modes); }
  void from_modes(const void* modes) override { run(modes, cells()); }

 private:
  void run(const void* from, void* to) {
    context_.in_phase("fft", [&] { program_.run(from, to, workspace_.data(), context_.stream()); });
    // Every plan has the same phases.
    context_.in_phase("deconvolve", [] {});
  }

  Context& context_;
  Buffer factors_;
  mixed::Program program_;
  Buffer cells_;
  Buffer workspace_;
};

}  // namespace

Kernel TiledBackend::kernel(const Problem& problem) const {
  return chosen_kernel(problem, tuning, FFTARENA_CUDA);
}

/// Enough to fill the device, and few enough that their grids together fit L2.
/// It does not go by the points, whose number may change while the grid stays.
Size TiledBackend::max_members(const Gridding& one) const {
  const Size room = cuda::attribute(cudaDevAttrL2CacheSize);
  return tuned(static_cast<int>(tuning.members),
               std::clamp<Size>(room / one.grid_bytes(), 1, max_members_at_once));
}

Size TiledBackend::fine_grid_bytes(const FineGridSpec& spec) const {
  const Size with_cufft = CudaBackend::fine_grid_bytes(spec);
  if (!is_fused(spec, tuning)) {
    return with_cufft;
  }
  const mixed::Design design = design_of(spec);
  return std::max(with_cufft, spec.gridding.grid_bytes() + design.workspace_bytes +
                                  design.table_bytes +
                                  std::ranges::max(spec.modes) * spec.gridding.real_bytes());
}

std::unique_ptr<FineGrid> TiledBackend::make_fine_grid(const FineGridSpec& spec) {
  try {
    if (is_fused(spec, tuning)) {
      return std::make_unique<FusedGrid>(context, spec);
    }
  } catch (const Unsupported&) {
    // NVRTC is missing.
    if (tuning.prune == FFTARENA_NUFFT_FUSED) {
      throw;
    }
  }
  return CudaBackend::make_fine_grid(spec);
}

}  // namespace fftarena::kernels::nufft
