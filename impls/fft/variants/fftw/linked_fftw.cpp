#include "impls/fft/variants/fftw/linked_fftw.hpp"

namespace fftarena::fft {

const FftwInterface& linked_fftw() {
  static const FftwInterface library{
      .f32 = {fftwf_plan_guru64_dft, fftwf_plan_guru64_dft_r2c, fftwf_plan_guru64_dft_c2r,
              fftwf_execute, fftwf_destroy_plan, fftwf_init_threads, fftwf_plan_with_nthreads,
              fftwf_forget_wisdom, fftwf_set_timelimit, fftwf_plan_guru64_r2r},
      .f64 = {fftw_plan_guru64_dft, fftw_plan_guru64_dft_r2c, fftw_plan_guru64_dft_c2r,
              fftw_execute, fftw_destroy_plan, fftw_init_threads, fftw_plan_with_nthreads,
              fftw_forget_wisdom, fftw_set_timelimit, fftw_plan_guru64_r2r}};
  return library;
}

Strings fftw_libraries() {
  return {{"FFTW", fftw_version}};
}

}  // namespace fftarena::fft
