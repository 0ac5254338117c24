// The functions of NVRTC that we and VkFFT call. Their interface is the same in CUDA 12 and 13.

#include <nvrtc.h>

#include "impls/runtime/cuda/nvidia_library.hpp"

namespace {

const fftarena::SharedLibrary& nvrtc() {
  static const auto library = fftarena::cuda::load_nvidia_library(
      "NVRTC", {{{12, "libnvrtc.so.12", "nvidia-cuda-nvrtc-cu12", "nvidia/cuda_nvrtc/lib",
                  "libnvrtc-builtins.so.12.*"},
                 {13, "libnvrtc.so.13", "nvidia-cuda-nvrtc", "nvidia/cu13/lib",
                  "libnvrtc-builtins.so.13.*"}}});
  return library;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

nvrtcResult nvrtcVersion(int* major, int* minor) {
  FFTARENA_CALL(nvrtc(), nvrtcVersion, major, minor);
}

const char* nvrtcGetErrorString(nvrtcResult status) {
  FFTARENA_CALL(nvrtc(), nvrtcGetErrorString, status);
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int count, const char* const* headers,
                               const char* const* header_names) {
  FFTARENA_CALL(nvrtc(), nvrtcCreateProgram, program, source, name, count, headers, header_names);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  FFTARENA_CALL(nvrtc(), nvrtcDestroyProgram, program);
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* const expression) {
  FFTARENA_CALL(nvrtc(), nvrtcAddNameExpression, program, expression);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  FFTARENA_CALL(nvrtc(), nvrtcCompileProgram, program, count, options);
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* bytes) {
  FFTARENA_CALL(nvrtc(), nvrtcGetProgramLogSize, program, bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  FFTARENA_CALL(nvrtc(), nvrtcGetProgramLog, program, log);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* bytes) {
  FFTARENA_CALL(nvrtc(), nvrtcGetCUBINSize, program, bytes);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* code) {
  FFTARENA_CALL(nvrtc(), nvrtcGetCUBIN, program, code);
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
