#pragma once

// cuFFT's interface, on FFTW. See cuda_runtime_api.h.
// NOLINTBEGIN

#include <cuda_runtime_api.h>
#include <fftw3.h>

#include <map>
#include <vector>

enum cufftResult { CUFFT_SUCCESS, CUFFT_ALLOC_FAILED };
enum cufftType { CUFFT_C2C, CUFFT_Z2Z };
enum libraryPropertyType { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL };
using cufftHandle = int;

namespace emulation {

struct FftPlan {
  cufftType type;
  std::vector<fftw_iodim64> axes;
  fftw_iodim64 batch;
};

inline std::map<cufftHandle, FftPlan> fft_plans;

}  // namespace emulation

inline cufftResult cufftCreate(cufftHandle* handle) {
  static cufftHandle last = 0;
  *handle = ++last;
  return CUFFT_SUCCESS;
}

inline void cufftDestroy(cufftHandle handle) {
  emulation::fft_plans.erase(handle);
}

/// In place, and with no padding.
inline cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long* lengths, long long*,
                                       long long stride, long long distance, long long*, long long,
                                       long long, cufftType type, long long batch,
                                       std::size_t* work) {
  std::vector<fftw_iodim64> axes(rank);
  for (int axis = rank - 1; axis >= 0; stride *= lengths[axis--]) {
    axes[axis] = {lengths[axis], stride, stride};
  }
  emulation::fft_plans[handle] = {type, axes, {batch, distance, distance}};
  *work = 0;
  return CUFFT_SUCCESS;
}

inline cufftResult cufftXtExec(cufftHandle handle, void* data, void*, int sign) {
  const emulation::FftPlan& plan = emulation::fft_plans.at(handle);
  const auto run = [&](auto* values, auto make, auto execute, auto destroy) {
    auto* made = make(static_cast<int>(plan.axes.size()), plan.axes.data(), 1, &plan.batch, values,
                      values, sign, FFTW_ESTIMATE);
    execute(made);
    destroy(made);
  };
  if (plan.type == CUFFT_C2C) {
    run(static_cast<fftwf_complex*>(data), fftwf_plan_guru64_dft, fftwf_execute,
        fftwf_destroy_plan);
  } else {
    run(static_cast<fftw_complex*>(data), fftw_plan_guru64_dft, fftw_execute, fftw_destroy_plan);
  }
  return CUFFT_SUCCESS;
}

inline cufftResult cufftGetProperty(libraryPropertyType, int* value) {
  *value = 0;
  return CUFFT_SUCCESS;
}

inline constexpr auto ignore = [](auto...) { return CUFFT_SUCCESS; };
inline constexpr auto cufftSetAutoAllocation = ignore, cufftSetStream = ignore,
                      cufftSetWorkArea = ignore;

// NOLINTEND
