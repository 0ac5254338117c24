// The transform goes axis by axis, and skips each line that has no mode on the faster axes: before
// interpolating such a line is all zeros, and after spreading it is not wanted. That saves 25% of
// the work in two dimensions, and 42% in three.

#include "impls/nufft/cpu/fftw_grid.hpp"

#include <fftw3.h>

#include <algorithm>

#include <fftarena/memory.hpp>

#include "impls/nufft/common/mode_map.hpp"

namespace fftarena::nufft {
namespace {

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Element = fftwf_complex;
  using Handle = fftwf_plan_s;
  static constexpr auto start_threads = fftwf_init_threads;
  static constexpr auto use_threads = fftwf_plan_with_nthreads;
  static constexpr auto limit_planning = fftwf_set_timelimit;
  static constexpr auto plan = fftwf_plan_guru64_dft;
  static constexpr auto forget = fftwf_forget_wisdom;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Element = fftw_complex;
  using Handle = fftw_plan_s;
  static constexpr auto start_threads = fftw_init_threads;
  static constexpr auto use_threads = fftw_plan_with_nthreads;
  static constexpr auto limit_planning = fftw_set_timelimit;
  static constexpr auto plan = fftw_plan_guru64_dft;
  static constexpr auto forget = fftw_forget_wisdom;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <class Real>
class FftwGrid final : public FineGrid {
 public:
  FftwGrid(const Spectrum& spectrum, int threads, unsigned flags)
      : cell_count_(cell_count(spectrum.gridding.lengths)),
        threads_(cell_count_ > 16384 ? threads : 1),
        memory_(cell_count_ * Size{sizeof(Complex<Real>)}),
        factors_(factor_table<Real>(spectrum)),
        map_(make_mode_map(spectrum, factors_.data())) {
    Library::start_threads();
    Library::use_threads(threads_);
    Library::limit_planning(1);
    for (int axis = most_axes - static_cast<int>(spectrum.modes.size()); axis < most_axes; ++axis) {
      plans_.push_back(plan_axis(axis, spectrum.sign, flags));
    }
    // The reference uses this library too, and must not inherit a measured choice.
    Library::forget();
    if (spectrum.gridding.direction == Direction::spread) {
      std::ranges::reverse(plans_);
    }
  }

  void* cells() override { return memory_.data(); }

  void transform() override {
    for (const auto& plan : plans_) {
      Library::execute(plan.get());
    }
  }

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
  using Library = Fftw<Real>;
  using Handle = std::unique_ptr<typename Library::Handle, void (*)(typename Library::Handle*)>;

  Handle plan_axis(int axis, int sign, unsigned flags) {
    fftw_iodim64 transformed{};
    std::vector<fftw_iodim64> loops;
    Size stride = 1;
    for (int other = most_axes - 1; other >= 0; stride *= map_[other--].length) {
      const Size length = map_[other].length;
      // Equally many cells at both ends, which hold the modes and at most one more.
      const Size end = (map_[other].modes + 1) / 2;
      if (other == axis) {
        transformed = {length, stride, stride};
      } else if (other < axis) {
        loops.push_back({length, stride, stride});
      } else {
        loops.push_back({end, stride, stride});
        loops.push_back({2, (length - end) * stride, (length - end) * stride});
      }
    }
    auto* data = static_cast<typename Library::Element*>(cells());
    Handle plan(Library::plan(1, &transformed, static_cast<int>(loops.size()), loops.data(), data,
                              data, sign, flags),
                Library::destroy);
    if (!plan) {
      throw std::runtime_error("FFTW has no plan for the fine grid");
    }
    return plan;
  }

  /// Shares out an array with the map's modes or lengths, in runs along its rows. `visit` gets the
  /// two slower indices, the row's start, and the run's ends.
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

  Size cell_count_;
  int threads_;
  HostMemory memory_;
  std::vector<Real> factors_;
  ModeMap<Real> map_;
  std::vector<Handle> plans_;
};

}  // namespace

std::unique_ptr<FineGrid> make_fftw_grid(const Spectrum& spectrum, int threads, unsigned flags) {
  return with_real_type(spectrum.gridding.precision,
                        [&]<class Real>(Real) -> std::unique_ptr<FineGrid> {
                          return std::make_unique<FftwGrid<Real>>(spectrum, threads, flags);
                        });
}

}  // namespace fftarena::nufft
