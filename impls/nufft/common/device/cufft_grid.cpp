#include "impls/nufft/common/device/cufft_grid.hpp"

#include <fftarena/cuda.hpp>
#include <fftarena/cufft.hpp>
#include <fftarena/memory.hpp>

#include "impls/nufft/common/device/steps.hpp"

namespace fftarena::nufft {
namespace {

/// A batch of transforms in place, which is executed once from each of its starts.
struct Layout {
  std::vector<long long> lengths;
  Size stride;
  Size distance;
  Size batch;
  std::vector<Size> starts;
};

struct Pass {
  cufft::Plan plan;
  std::vector<Size> starts;
};

std::vector<Layout> layouts_of(const Spectrum& spectrum, bool prunes) {
  const std::vector<Size>& lengths = spectrum.gridding.lengths;
  if (!prunes || lengths.size() < 3) {
    return {{{lengths.begin(), lengths.end()}, 1, cell_count(lengths), 1, {0}}};
  }
  const Size plane = lengths[1] * lengths[2];
  // Equally many planes at both ends, which hold the modes and at most one more.
  const Size end = (spectrum.modes[0] + 1) / 2;
  const Layout along{{lengths[0]}, plane, 1, plane, {0}};
  const Layout across{{lengths[1], lengths[2]}, 1, plane, end, {0, (lengths[0] - end) * plane}};
  if (spectrum.gridding.direction == Direction::spread) {
    return {along, across};
  }
  return {across, along};
}

template <class Real>
class CufftGrid final : public FineGrid {
 public:
  CufftGrid(const Spectrum& spectrum, bool prunes, Device& device)
      : device_(device),
        sign_(spectrum.sign),
        bytes_(cell_count(spectrum.gridding.lengths) * Size{sizeof(Complex<Real>)}),
        cells_(device, bytes_) {
    factors_ = copy_to_device(device, factor_table<Real>(spectrum));
    map_ = make_mode_map(spectrum, reinterpret_cast<const Real*>(factors_.data()));

    Size work_bytes = 1;
    for (const Layout& layout : layouts_of(spectrum, prunes)) {
      const cufft::Side side{layout.lengths.data(), layout.stride, layout.distance};
      passes_.push_back(
          {{static_cast<int>(layout.lengths.size()), side.embed, side, side,
            sizeof(Real) == 4 ? CUFFT_C2C : CUFFT_Z2Z, layout.batch, cuda::stream_of(device)},
           layout.starts});
      work_bytes = std::max(work_bytes, passes_.back().plan.work_bytes());
    }
    work_area_ = DeviceMemory(device, work_bytes);
    for (const Pass& pass : passes_) {
      pass.plan.use_work_area(work_area_.data());
    }
  }

  void* cells() override { return cells_.data(); }

  void transform() override {
    for (const Pass& pass : passes_) {
      for (const Size start : pass.starts) {
        Complex<Real>* first = static_cast<Complex<Real>*>(cells()) + start;
        pass.plan.execute(first, first, sign_);
      }
    }
  }

  void extract(void* modes) override {
    deconvolve(map_, Direction::spread, cells(), modes, device_);
  }

  void insert(const void* modes) override {
    cuda::fill_with_zeros(cells(), bytes_, cuda::stream_of(device_));
    deconvolve(map_, Direction::interpolate, modes, cells(), device_);
  }

 private:
  Device& device_;
  int sign_;
  Size bytes_;
  DeviceMemory cells_;
  DeviceMemory factors_;
  DeviceMemory work_area_;
  ModeMap<Real> map_;
  std::vector<Pass> passes_;
};

}  // namespace

std::unique_ptr<FineGrid> make_cufft_grid(const Spectrum& spectrum, bool prunes, Device& device) {
  return with_real_type(spectrum.gridding.precision,
                        [&]<class Real>(Real) -> std::unique_ptr<FineGrid> {
                          return std::make_unique<CufftGrid<Real>>(spectrum, prunes, device);
                        });
}

}  // namespace fftarena::nufft
