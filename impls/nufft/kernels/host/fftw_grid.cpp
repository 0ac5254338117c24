// The transform goes axis by axis, and skips each line that has no mode on the faster axes: before
// interpolating such a line is all zeros, and after spreading it is not wanted. That saves 25% of
// the work in two dimensions, and 42% in three.

#include <unistd.h>

#include <fmt/ranges.h>

#include <fftarena/runtime/shared_library.hpp>

#include "impls/nufft/kernels/host/backend.hpp"
#include "impls/nufft/kernels/mode_map.hpp"

namespace fftarena::kernels::nufft {
namespace {

template <class Real>
class FftwGrid final : public FineGrid {
 public:
  FftwGrid(const Backend& backend, const FineGridSpec& spec)
      : threads_(cell_count(spec.gridding.lengths) > 16384 ? backend.context.threads() : 1),
        factors_(factor_table<Real>(spec)),
        map_(make_mode_map(spec, factors_.data())),
        fft_(plan(backend, spec)),
        cells_(Buffer::scratch(backend.context, spec.gridding.grid_bytes())) {}

  void* cells() override { return cells_.data(); }
  void transform() override { fft_(cells()); }

  void extract(void* modes) override {
    const auto* grid = static_cast<const Complex<Real>*>(cells());
    auto* out = static_cast<Complex<Real>*>(modes);
    for_each_run(&AxisMap<Real>::modes, [&](int a, int b, Size row, int begin, int end) {
      const auto plane = map_[0].from_mode(a);
      const auto line = map_[1].from_mode(b);
      const auto* from = grid + (Size{plane.place} * map_[1].length + line.place) * map_[2].length;
      for (int i = begin; i < end; ++i) {
        const auto [cell, factor] = map_[2].from_mode(i);
        out[row + i] = from[cell] * (plane.factor * line.factor * factor);
      }
    });
  }

  void insert(const void* modes) override {
    auto* grid = static_cast<Complex<Real>*>(cells());
    const auto* in = static_cast<const Complex<Real>*>(modes);
    for_each_run(&AxisMap<Real>::length, [&](int a, int b, Size row, int begin, int end) {
      const auto plane = map_[0].from_cell(a);
      const auto line = map_[1].from_cell(b);
      std::fill(grid + row + begin, grid + row + end, Complex<Real>{});
      if (plane.place < 0 || line.place < 0) {
        return;
      }
      const auto* from = in + (Size{plane.place} * map_[1].modes + line.place) * map_[2].modes;
      for (int i = begin; i < end; ++i) {
        if (const auto [position, factor] = map_[2].from_cell(i); position >= 0) {
          grid[row + i] = from[position] * (plane.factor * line.factor * factor);
        }
      }
    });
  }

 private:
  [[nodiscard]] FftwTransform plan(const Backend& backend, const FineGridSpec& spec) const {
    const Buffer trial(backend.context, backend.measures() ? spec.gridding.grid_bytes() : 0);
    FftwRequest request{backend.precision,          spec.sign, threads_, {}, trial.data(),
                        backend.tuning.tune_seconds};
    for (int axis = max_axes - static_cast<int>(spec.modes.size()); axis < max_axes; ++axis) {
      request.steps.push_back(step_along(axis));
    }
    if (spec.gridding.direction == Direction::spread) {
      std::ranges::reverse(request.steps);
    }
    return fftw_module().plan(request);
  }

  [[nodiscard]] std::vector<FftwAxis> step_along(int axis) const {
    std::vector<FftwAxis> axes(1);
    Size stride = 1;
    for (int other = max_axes - 1; other >= 0; stride *= map_[other--].length) {
      const Size length = map_[other].length;
      // The modes are in this many cells at each end of the axis. One cell may be spare.
      const Size end = (map_[other].modes + 1) / 2;
      if (other == axis) {
        axes.front() = {length, stride};
      } else if (other < axis) {
        axes.push_back({length, stride});
      } else {
        axes.push_back({end, stride});
        axes.push_back({2, (length - end) * stride});
      }
    }
    return axes;
  }

  /// Splits the modes or the grid among the threads, in runs along the rows. `visit` gets the two
  /// slower indices, the offset of the row, and the run's begin and end within the row.
  template <class Visit>
  void for_each_run(int AxisMap<Real>::* extent, const Visit& visit) const {
    constexpr int run = 8192;
    const int rows = map_[1].*extent;
    const int columns = map_[2].*extent;
#pragma omp parallel for collapse(3) num_threads(threads_)
    for (int a = 0; a < map_[0].*extent; ++a) {
      for (int b = 0; b < rows; ++b) {
        for (int begin = 0; begin < columns; begin += run) {
          visit(a, b, (Size{a} * rows + b) * columns, begin, std::min(begin + run, columns));
        }
      }
    }
  }

  int threads_;
  std::vector<Real> factors_;
  ModeMap<Real> map_;
  FftwTransform fft_;
  Buffer cells_;
};

}  // namespace

const FftwModule& fftw_module() try {
  static const FftwModule* const loaded =
      SharedLibrary(library_folder() / "fftarena/kernels-fftw.so")
          .function<decltype(fftarena_fftw_module)>("fftarena_fftw_module")();
  return *loaded;
} catch (const std::runtime_error& error) {
  throw Unsupported(fmt::format("the host's NUFFT cannot load FFTW: {}", error.what()));
}

Size HostBackend::fine_grid_bytes(const Gridding& gridding) const {
  fftw_module();
  // FFTW measures on a grid of its own, while the caller may already hold the workspace.
  return gridding.grid_bytes() * (measures() ? 2 : 1);
}

std::unique_ptr<FineGrid> HostBackend::make_fine_grid(const FineGridSpec& spec) {
  // Planning comes before the grid is allocated, and FFTW aborts if its own tables do not fit.
  const Size bytes = spec.gridding.grid_bytes();
  if (bytes > sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) {
    throw OutOfMemory(fmt::format("a fine grid of {} takes {}, which is more than the host has",
                                  fmt::join(spec.gridding.lengths, "x"), format_bytes(bytes)));
  }
  return with_real_type(precision, [&]<class Real>(Real) -> std::unique_ptr<FineGrid> {
    return std::make_unique<FftwGrid<Real>>(*this, spec);
  });
}

}  // namespace fftarena::kernels::nufft
