// A pruned FFT in three dimensions transforms the slowest axis, and the other two only in the
// planes that hold modes. That makes two trips through memory in place of three.

#include <fftarena/runtime/cufft.hpp>

#include "impls/nufft/kernels/cuda/backend.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// A batch of transforms in place, which is executed once at each offset in `starts`.
struct Layout {
  std::vector<long long> lengths;
  Size stride;
  Size distance;
  Size batch;
  std::vector<Size> starts;
};

struct FftStep {
  cufft::Plan plan;
  std::vector<Size> starts;
};

std::vector<Layout> layouts_of(const FineGridSpec& spec, bool prunes) {
  const Lengths& lengths = spec.gridding.lengths;
  if (!prunes || lengths.size() < 3) {
    return {{{lengths.begin(), lengths.end()}, 1, cell_count(lengths), 1, {0}}};
  }
  const Size plane = lengths[1] * lengths[2];
  // The modes are in this many planes at each end of the axis. One plane may be spare.
  const Size end = (spec.modes[0] + 1) / 2;
  const Layout along{{lengths[0]}, plane, 1, plane, {0}};
  const Layout across{{lengths[1], lengths[2]}, 1, plane, end, {0, (lengths[0] - end) * plane}};
  if (spec.gridding.direction == Direction::spread) {
    return {along, across};
  }
  return {across, along};
}

template <class Real>
class CufftGrid final : public GridInSteps {
 public:
  CufftGrid(Context& context, const FineGridSpec& spec, bool prunes)
      : GridInSteps(context),
        sign_(spec.sign),
        members_(spec.gridding.members),
        grid_cells_(cell_count(spec.gridding.lengths)),
        modes_(cell_count(spec.modes)),
        cells_(Buffer::scratch(context, spec.gridding.grid_bytes())),
        factors_(Buffer::copy_of(context, factor_table<Real>(spec))),
        map_(make_mode_map(spec, factors_.data<const Real>())) {
    Size workspace_bytes = 0;
    for (const Layout& layout : layouts_of(spec, prunes)) {
      const cufft::Side side{layout.lengths.data(), layout.stride, layout.distance};
      steps_.push_back({{static_cast<int>(layout.lengths.size()), side.embed, side, side,
                         sizeof(Real) == 4 ? CUFFT_C2C : CUFFT_Z2Z, layout.batch, context.stream()},
                        layout.starts});
      workspace_bytes = std::max(workspace_bytes, steps_.back().plan.work_bytes());
    }
    cufft_workspace_ = Buffer::scratch(context, workspace_bytes);
  }

  void* cells() override { return cells_.data(); }

  void transform() override {
    for (const FftStep& step : steps_) {
      step.plan.use_stream(context().stream());
      step.plan.use_work_area(cufft_workspace_.data());
      for (Size member = 0; member < members_; ++member) {
        for (const Size start : step.starts) {
          step.plan.execute(grid(member) + start, grid(member) + start, sign_);
        }
      }
    }
  }

  void extract(void* modes) override {
    for (Size member = 0; member < members_; ++member) {
      deconvolve(map_, Direction::spread, grid(member),
                 static_cast<Complex<Real>*>(modes) + member * modes_, context().stream());
    }
  }

  void insert(const void* modes) override {
    cuda::fill_with_zeros(cells(), cells_.bytes(), context().stream());
    for (Size member = 0; member < members_; ++member) {
      deconvolve(map_, Direction::interpolate,
                 static_cast<const Complex<Real>*>(modes) + member * modes_, grid(member),
                 context().stream());
    }
  }

 private:
  [[nodiscard]] Complex<Real>* grid(Size member) const {
    return cells_.data<Complex<Real>>() + member * grid_cells_;
  }

  int sign_;
  Size members_;
  /// Of one member.
  Size grid_cells_;
  Size modes_;
  Buffer cells_;
  Buffer factors_;
  Buffer cufft_workspace_;
  ModeMap<Real> map_;
  std::vector<FftStep> steps_;
};

}  // namespace

Size CudaBackend::fine_grid_bytes(const FineGridSpec& spec) const {
  // This throws if cuFFT is not installed. Its workspace may be as large as the grid.
  cufft::release();
  return 2 * spec.gridding.grid_bytes();
}

std::unique_ptr<FineGrid> CudaBackend::make_fine_grid(const FineGridSpec& spec) {
  return with_real_type(precision, [&]<class Real>(Real) -> std::unique_ptr<FineGrid> {
    return std::make_unique<CufftGrid<Real>>(context, spec, tuning.prune != FFTARENA_NUFFT_OFF);
  });
}

}  // namespace fftarena::kernels::nufft
