// The functions of cuFFT that our modules call. Their interface is the same in CUDA 12 and 13.

#include <cufftXt.h>

#include "impls/runtime/cuda/nvidia_library.hpp"

namespace {

const fftarena::SharedLibrary& cufft() {
  static const auto library = fftarena::cuda::load_nvidia_library(
      "cuFFT", {{{12, "libcufft.so.11", "nvidia-cufft-cu12", "nvidia/cufft/lib",
                  "../../nvjitlink/lib/libnvJitLink.so.12"},
                 {13, "libcufft.so.12", "nvidia-cufft", "nvidia/cu13/lib", "libnvJitLink.so.13"}}});
  return library;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  FFTARENA_CALL(cufft(), cufftGetProperty, type, value);
}

cufftResult cufftCreate(cufftHandle* plan) {
  FFTARENA_CALL(cufft(), cufftCreate, plan);
}

cufftResult cufftDestroy(cufftHandle plan) {
  FFTARENA_CALL(cufft(), cufftDestroy, plan);
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates) {
  FFTARENA_CALL(cufft(), cufftSetAutoAllocation, plan, allocates);
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* lengths, long long* in_embed,
                                long long in_stride, long long in_distance, long long* out_embed,
                                long long out_stride, long long out_distance, cufftType type,
                                long long batch, size_t* work_bytes) {
  FFTARENA_CALL(cufft(), cufftMakePlanMany64, plan, rank, lengths, in_embed, in_stride, in_distance,
                out_embed, out_stride, out_distance, type, batch, work_bytes);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* lengths, long long* in_embed,
                                long long in_stride, long long in_distance, cudaDataType in_type,
                                long long* out_embed, long long out_stride, long long out_distance,
                                cudaDataType out_type, long long batch, size_t* work_bytes,
                                cudaDataType execution_type) {
  FFTARENA_CALL(cufft(), cufftXtMakePlanMany, plan, rank, lengths, in_embed, in_stride, in_distance,
                in_type, out_embed, out_stride, out_distance, out_type, batch, work_bytes,
                execution_type);
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  FFTARENA_CALL(cufft(), cufftSetStream, plan, stream);
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* area) {
  FFTARENA_CALL(cufft(), cufftSetWorkArea, plan, area);
}

cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction) {
  FFTARENA_CALL(cufft(), cufftXtExec, plan, input, output, direction);
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
