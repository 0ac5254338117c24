#include "impls/fft/variants/fftw/fftw_interface.hpp"

#include <algorithm>
#include <array>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::fft {
namespace {

std::vector<fftw_iodim64> dimensions(const std::vector<Axis>& axes) {
  std::vector<fftw_iodim64> result(axes.size());
  std::ranges::transform(axes, result.begin(), [](const Axis& axis) {
    return fftw_iodim64{axis.length, axis.in_stride, axis.out_stride};
  });
  return result;
}

fftw_r2r_kind real_to_real_kind(const Problem& problem) {
  constexpr std::array cosines{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11};
  constexpr std::array sines{FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  return (problem.is_sine() ? sines : cosines).at(problem.type() - 1);
}

/// Whether the library's planner heeds the effort. MKL, for one, accepts the flags and ignores
/// them. A planner that searches has no wisdom from an exhaustive search, since we never ask for
/// one, so it must refuse to plan from that alone. `fftw_cost` cannot tell: it is 0 for many
/// measured plans.
template <class Real>
bool searches(const FftwFunctions<Real>& library) {
  constexpr int length = 16;
  const fftw_iodim64 axis{length, 1, 1};
  alignas(64) std::array<typename FftwFunctions<Real>::Complex, length> data{};
  const auto plan = library.plan_complex(1, &axis, 0, nullptr, data.data(), data.data(),
                                         FFTW_FORWARD, FFTW_EXHAUSTIVE | FFTW_WISDOM_ONLY);
  if (plan != nullptr) {
    library.destroy(plan);
  }
  return plan == nullptr;
}

template <class Real>
class FftwPlan final : public Plan {
  using Library = FftwFunctions<Real>;

 public:
  FftwPlan(const Library& library, const Problem& problem, const Buffers& buffers,
           const FftwOptions& options)
      : library_(library), may_measure_((options.flags & FFTW_ESTIMATE) == 0) {
    if (library_.init_threads != nullptr && library_.init_threads() == 0) {
      throw std::runtime_error("the library cannot start its threads");
    }
    if (library_.use_threads != nullptr) {
      library_.use_threads(options.threads);
    }
    if (library_.limit_planning != nullptr) {
      library_.limit_planning(options.planning_seconds);
    }
    forget_wisdom();
    handle_ = plan(problem, buffers, options.flags);
    // The reference may use this library too, and must not inherit a measured choice.
    forget_wisdom();
    if (handle_ == nullptr) {
      throw Unsupported("the library's planner has no plan for this layout");
    }
  }

  ~FftwPlan() override { library_.destroy(handle_); }

  void execute() override { library_.execute(handle_); }

  // The library is probed here, so that the time to plan holds none of it.
  [[nodiscard]] Numbers metrics() const override {
    return tuned_metric(may_measure_ && searches(library_));
  }

 private:
  void forget_wisdom() const {
    if (library_.forget_wisdom != nullptr) {
      library_.forget_wisdom();
    }
  }

  [[nodiscard]] typename Library::Handle plan(const Problem& problem, const Buffers& buffers,
                                              unsigned flags) const {
    const auto axes = dimensions(problem.axes);
    // MKL takes one axis of a batch at most.
    const auto batch = dimensions(strided::merged(problem.batch));
    const auto call = [&](auto planner, auto... rest) {
      return planner(static_cast<int>(axes.size()), axes.data(), static_cast<int>(batch.size()),
                     batch.data(), rest..., flags);
    };
    auto* input = static_cast<typename Library::Complex*>(buffers.input);
    auto* output = static_cast<typename Library::Complex*>(buffers.output);
    if (problem.is_real_to_real()) {
      if (library_.plan_real_to_real == nullptr) {
        throw Unsupported("the library has no planner for a DCT or DST");
      }
      const std::vector kinds(axes.size(), real_to_real_kind(problem));
      return call(library_.plan_real_to_real, static_cast<Real*>(buffers.input),
                  static_cast<Real*>(buffers.output), kinds.data());
    }
    if (problem.is_real_to_complex()) {
      return call(library_.plan_from_real, static_cast<Real*>(buffers.input), output);
    }
    if (problem.is_complex_to_real()) {
      return call(library_.plan_to_real, input, static_cast<Real*>(buffers.output));
    }
    return call(library_.plan_complex, input, output, problem.sign());
  }

  Library library_;
  bool may_measure_;
  typename Library::Handle handle_ = nullptr;
};

}  // namespace

std::unique_ptr<Plan> make_fftw_plan(const FftwInterface& library, const Problem& problem,
                                     const Buffers& buffers, const FftwOptions& options) {
  if (problem.precision == Precision::f32) {
    return std::make_unique<FftwPlan<float>>(library.f32, problem, buffers, options);
  }
  return std::make_unique<FftwPlan<double>>(library.f64, problem, buffers, options);
}

std::string fftw_vector_instructions(const std::string& version) {
  constexpr std::array<std::array<const char*, 2>, 6> widest_first{{{"-avx512", "AVX-512"},
                                                                    {"-avx2", "AVX2"},
                                                                    {"-avx", "AVX"},
                                                                    {"-sse2", "SSE2"},
                                                                    {"-sve", "SVE"},
                                                                    {"-neon", "NEON"}}};
  for (const auto& [suffix, name] : widest_first) {
    if (version.find(suffix) != std::string::npos) {
      return name;
    }
  }
  return "";
}

int worthwhile_threads(const Problem& problem, int available) {
  constexpr Size points_for_a_thread = 8192;
  return static_cast<int>(
      std::clamp<Size>(problem.points() * problem.members() / points_for_a_thread, 1, available));
}

}  // namespace fftarena::fft
