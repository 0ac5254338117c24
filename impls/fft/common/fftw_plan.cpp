#include "impls/fft/common/fftw_plan.hpp"

#include <fftw3.h>

#include <algorithm>

namespace fftarena::fft {
namespace {

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Complex = fftwf_complex;
  using Handle = fftwf_plan;
  static constexpr auto init_threads = fftwf_init_threads;
  static constexpr auto use_threads = fftwf_plan_with_nthreads;
  static constexpr auto forget_wisdom = fftwf_forget_wisdom;
  static constexpr auto plan_complex = fftwf_plan_guru64_dft;
  static constexpr auto plan_from_real = fftwf_plan_guru64_dft_r2c;
  static constexpr auto plan_to_real = fftwf_plan_guru64_dft_c2r;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Complex = fftw_complex;
  using Handle = fftw_plan;
  static constexpr auto init_threads = fftw_init_threads;
  static constexpr auto use_threads = fftw_plan_with_nthreads;
  static constexpr auto forget_wisdom = fftw_forget_wisdom;
  static constexpr auto plan_complex = fftw_plan_guru64_dft;
  static constexpr auto plan_from_real = fftw_plan_guru64_dft_r2c;
  static constexpr auto plan_to_real = fftw_plan_guru64_dft_c2r;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};

std::vector<fftw_iodim64> dimensions(const std::vector<Axis>& axes) {
  std::vector<fftw_iodim64> result(axes.size());
  std::ranges::transform(axes, result.begin(), [](const Axis& axis) {
    return fftw_iodim64{axis.length, axis.in_stride, axis.out_stride};
  });
  return result;
}

template <class Real>
class FftwPlan final : public Plan {
  using Library = Fftw<Real>;

 public:
  FftwPlan(const Problem& problem, const Buffers& buffers, unsigned flags, int threads) {
    static const bool has_threads = Library::init_threads() != 0;
    if (!has_threads) {
      throw std::runtime_error("FFTW cannot start its threads");
    }
    Library::use_threads(threads);
    Library::forget_wisdom();
    handle_ = plan(problem, buffers, flags);
    // The reference uses this library too, and must not inherit a measured choice.
    Library::forget_wisdom();
    if (handle_ == nullptr) {
      throw Unsupported("FFTW has no plan for this layout");
    }
  }

  ~FftwPlan() override { Library::destroy(handle_); }

  void execute() override { Library::execute(handle_); }

 private:
  static typename Library::Handle plan(const Problem& problem, const Buffers& buffers,
                                       unsigned flags) {
    const auto axes = dimensions(problem.axes);
    const auto batch = dimensions(problem.batch);
    const auto call = [&](auto planner, auto... rest) {
      return planner(static_cast<int>(axes.size()), axes.data(), static_cast<int>(batch.size()),
                     batch.data(), rest..., flags);
    };
    auto* input = static_cast<typename Library::Complex*>(buffers.input);
    auto* output = static_cast<typename Library::Complex*>(buffers.output);
    if (problem.is_real_to_complex()) {
      return call(Library::plan_from_real, static_cast<Real*>(buffers.input), output);
    }
    if (problem.is_complex_to_real()) {
      return call(Library::plan_to_real, input, static_cast<Real*>(buffers.output));
    }
    return call(Library::plan_complex, input, output, problem.sign());
  }

  typename Library::Handle handle_ = nullptr;
};

}  // namespace

std::unique_ptr<Plan> make_fftw_plan(const Problem& problem, const Buffers& buffers, unsigned flags,
                                     int threads) {
  return with_real_type(problem.precision, [&]<class Real>(Real) -> std::unique_ptr<Plan> {
    return std::make_unique<FftwPlan<Real>>(problem, buffers, flags, threads);
  });
}

int worthwhile_threads(const Problem& problem, int available) {
  constexpr Size points_for_a_thread = 8192;
  return static_cast<int>(
      std::clamp<Size>(problem.points() * problem.members() / points_for_a_thread, 1, available));
}

Strings fftw_libraries() {
  return {{"FFTW", fftw_version}};
}

}  // namespace fftarena::fft
