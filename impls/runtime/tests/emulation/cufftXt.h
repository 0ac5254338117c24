#pragma once

// cuFFT's interface, on FFTW. See cuda_runtime_api.h.
// NOLINTBEGIN

#include <cuda_runtime_api.h>
#include <fftw3.h>

#include <map>
#include <vector>

enum cufftResult {
  CUFFT_SUCCESS,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_NOT_SUPPORTED
};
enum cufftType { CUFFT_C2C, CUFFT_Z2Z, CUFFT_R2C, CUFFT_D2Z, CUFFT_C2R, CUFFT_Z2D };
enum { CUFFT_FORWARD = -1, CUFFT_INVERSE = 1 };
enum libraryPropertyType { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL };
enum cudaDataType { CUDA_R_16F, CUDA_C_16F, CUDA_R_16BF, CUDA_C_16BF };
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

/// With no embedding, the arrays are dense, and the strides and distances are ignored.
inline cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long* lengths,
                                       long long* in_embed, long long in, long long in_distance,
                                       long long* out_embed, long long out, long long out_distance,
                                       cufftType type, long long batch, std::size_t* work) {
  const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z;
  const bool to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
  const bool dense = in_embed == nullptr;
  in = dense ? 1 : in;
  out = dense ? 1 : out;
  std::vector<fftw_iodim64> axes(rank);
  for (int axis = rank - 1; axis >= 0; --axis) {
    axes[axis] = {lengths[axis], in, out};
    const long long half = axis == rank - 1 ? lengths[axis] / 2 + 1 : lengths[axis];
    in *= dense ? (to_real ? half : lengths[axis]) : in_embed[axis];
    out *= dense ? (from_real ? half : lengths[axis]) : out_embed[axis];
  }
  emulation::fft_plans[handle] = {
      type, axes, {batch, dense ? in : in_distance, dense ? out : out_distance}};
  *work = 0;
  return CUFFT_SUCCESS;
}

inline cufftResult cufftXtExec(cufftHandle handle, void* input, void* output, int sign) {
  const emulation::FftPlan& plan = emulation::fft_plans.at(handle);
  const auto run =
      [&]<class Plan, class In, class Out, class... Flags>(
          Plan (*make)(int, const fftw_iodim64*, int, const fftw_iodim64*, In*, Out*, Flags...),
          auto... more) {
        const Plan made =
            make(static_cast<int>(plan.axes.size()), plan.axes.data(), 1, &plan.batch,
                 static_cast<In*>(input), static_cast<Out*>(output), more..., FFTW_ESTIMATE);
        if constexpr (std::is_same_v<Plan, fftwf_plan>) {
          fftwf_execute(made);
          fftwf_destroy_plan(made);
        } else {
          fftw_execute(made);
          fftw_destroy_plan(made);
        }
        return CUFFT_SUCCESS;
      };
  switch (plan.type) {
    case CUFFT_C2C:
      return run(fftwf_plan_guru64_dft, sign);
    case CUFFT_Z2Z:
      return run(fftw_plan_guru64_dft, sign);
    case CUFFT_R2C:
      return run(fftwf_plan_guru64_dft_r2c);
    case CUFFT_D2Z:
      return run(fftw_plan_guru64_dft_r2c);
    case CUFFT_C2R:
      return run(fftwf_plan_guru64_dft_c2r);
    default:
      return run(fftw_plan_guru64_dft_c2r);
  }
}

inline cufftResult cufftGetProperty(libraryPropertyType, int* value) {
  *value = 0;
  return CUFFT_SUCCESS;
}

inline constexpr auto cufftXtMakePlanMany = [](auto...) { return CUFFT_NOT_SUPPORTED; };
inline constexpr auto ignore = [](auto...) { return CUFFT_SUCCESS; };
inline constexpr auto cufftSetAutoAllocation = ignore, cufftSetStream = ignore,
                      cufftSetWorkArea = ignore;

// NOLINTEND
