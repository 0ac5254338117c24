#pragma once

// Plans through FFTW's interface, whichever library stands behind it.

#include <fftw3.h>

#include <type_traits>

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

/// A library's functions for one precision.
template <class Real>
struct FftwFunctions {
  template <class Single, class Double>
  using Either = std::conditional_t<std::is_same_v<Real, float>, Single, Double>;
  using Complex = Either<fftwf_complex, fftw_complex>;
  using Handle = Either<fftwf_plan, fftw_plan>;
  template <class... Rest>
  using Planner = Handle (*)(int, const fftw_iodim64*, int, const fftw_iodim64*, Rest...);

  Planner<Complex*, Complex*, int, unsigned> plan_complex = nullptr;
  Planner<Real*, Complex*, unsigned> plan_from_real = nullptr;
  Planner<Complex*, Real*, unsigned> plan_to_real = nullptr;
  void (*execute)(Handle) = nullptr;
  void (*destroy)(Handle) = nullptr;
  /// A library may lack the rest.
  int (*init_threads)() = nullptr;
  void (*use_threads)(int) = nullptr;
  void (*forget_wisdom)() = nullptr;
  void (*limit_planning)(double) = nullptr;
  Planner<Real*, Real*, const fftw_r2r_kind*, unsigned> plan_real_to_real = nullptr;
};

struct FftwInterface {
  FftwFunctions<float> f32;
  FftwFunctions<double> f64;
};

struct FftwOptions {
  unsigned flags = FFTW_ESTIMATE;
  int threads = 1;
  double planning_seconds = FFTW_NO_TIMELIMIT;
};

/// A plan for a problem's lengths, strides, kind, direction and precision. It learns nothing from
/// earlier plans, so its time and its choices are its own. Throws Unsupported where the library has
/// none.
std::unique_ptr<Plan> make_fftw_plan(const FftwInterface& library, const Problem& problem,
                                     const Buffers& buffers, const FftwOptions& options);

/// The widest that a version such as "fftw-3.3.10-sse2-avx" names; empty if it names none.
std::string fftw_vector_instructions(const std::string& version);

/// FFTW uses the threads that it is given even where they cost more than they save.
int worthwhile_threads(const Problem& problem, int available);

}  // namespace fftarena::fft
