#include "impls/nufft/common/device/cufft_grid.hpp"

#include <cufftXt.h>

#include <deque>

#include <fmt/format.h>

#include <fftarena/cuda.hpp>
#include <fftarena/memory.hpp>

#include "impls/nufft/common/device/steps.hpp"

namespace fftarena::nufft {
namespace {

void check(cufftResult status, const char* action) {
  if (status != CUFFT_SUCCESS) {
    throw std::runtime_error(fmt::format("cuFFT failed at {}: {}status {}", action,
                                         status == CUFFT_ALLOC_FAILED ? "out of memory, " : "",
                                         static_cast<int>(status)));
  }
}

/// A batch of transforms in place, which is executed once from each of its starts.
class Pass {
 public:
  struct Layout {
    std::vector<long long> lengths;
    Size stride;
    Size distance;
    Size batch;
    std::vector<Size> starts;
  };

  Pass() { check(cufftCreate(&handle_), "creating a plan"); }
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  // It fails only once the context is broken, which the call that broke it has reported.
  ~Pass() { cufftDestroy(handle_); }

  /// Returns the bytes of the work area that it needs.
  Size plan(Layout layout, cufftType type, cudaStream_t stream) {
    check(cufftSetAutoAllocation(handle_, 0), "creating a plan");
    long long* lengths = layout.lengths.data();
    std::size_t work = 0;
    check(cufftMakePlanMany64(handle_, static_cast<int>(layout.lengths.size()), lengths, lengths,
                              layout.stride, layout.distance, lengths, layout.stride,
                              layout.distance, type, layout.batch, &work),
          "planning");
    check(cufftSetStream(handle_, stream), "setting the stream");
    starts_ = std::move(layout.starts);
    return static_cast<Size>(work);
  }

  void use_work_area(void* area) const {
    check(cufftSetWorkArea(handle_, area), "setting the work area");
  }

  template <class Real>
  void execute(Complex<Real>* grid, int sign) const {
    for (const Size start : starts_) {
      check(cufftXtExec(handle_, grid + start, grid + start, sign), "executing");
    }
  }

 private:
  cufftHandle handle_ = 0;
  std::vector<Size> starts_;
};

std::vector<Pass::Layout> layouts_of(const Spectrum& spectrum, bool prunes) {
  const std::vector<Size>& lengths = spectrum.gridding.lengths;
  if (!prunes || lengths.size() < 3) {
    return {{{lengths.begin(), lengths.end()}, 1, cell_count(lengths), 1, {0}}};
  }
  const Size plane = lengths[1] * lengths[2];
  // Equally many planes at both ends, which hold the modes and at most one more.
  const Size end = (spectrum.modes[0] + 1) / 2;
  const Pass::Layout along{{lengths[0]}, plane, 1, plane, {0}};
  const Pass::Layout across{
      {lengths[1], lengths[2]}, 1, plane, end, {0, (lengths[0] - end) * plane}};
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
    const std::vector<Real> table = factor_table<Real>(spectrum);
    const Size table_bytes = std::ssize(table) * Size{sizeof(Real)};
    factors_ = DeviceMemory(device, table_bytes);
    device.upload(factors_.at(0), table.data(), table_bytes);
    device.synchronize();
    map_ = make_mode_map(spectrum, reinterpret_cast<const Real*>(factors_.data()));

    Size work_bytes = 1;
    for (const Pass::Layout& layout : layouts_of(spectrum, prunes)) {
      const Size needed = passes_.emplace_back().plan(
          layout, sizeof(Real) == 4 ? CUFFT_C2C : CUFFT_Z2Z, cuda::stream_of(device));
      work_bytes = std::max(work_bytes, needed);
    }
    work_area_ = DeviceMemory(device, work_bytes);
    for (const Pass& pass : passes_) {
      pass.use_work_area(work_area_.data());
    }
  }

  void* cells() override { return cells_.data(); }

  void transform() override {
    for (const Pass& pass : passes_) {
      pass.execute(static_cast<Complex<Real>*>(cells()), sign_);
    }
  }

  void extract(void* modes) override {
    deconvolve(map_, Direction::spread, cells(), modes, device_);
  }

  void insert(const void* modes) override {
    fill_with_zeros(cells(), bytes_, device_);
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
  std::deque<Pass> passes_;
};

}  // namespace

std::unique_ptr<FineGrid> make_cufft_grid(const Spectrum& spectrum, bool prunes, Device& device) {
  return with_real_type(spectrum.gridding.precision,
                        [&]<class Real>(Real) -> std::unique_ptr<FineGrid> {
                          return std::make_unique<CufftGrid<Real>>(spectrum, prunes, device);
                        });
}

std::string cufft_release() {
  std::vector<int> parts;
  for (const auto which : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    check(cufftGetProperty(which, &parts.emplace_back()), "reading its version");
  }
  return fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
}

}  // namespace fftarena::nufft
