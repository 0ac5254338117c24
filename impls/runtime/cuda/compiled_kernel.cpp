#include "impls/runtime/cuda/compiled_kernel.hpp"

#include <cuda.h>

#include <fmt/format.h>

#include <fftarena/runtime/cuda.hpp>
#include <fftarena/runtime/shared_library.hpp>

namespace fftarena::cuda {
namespace {

/// The runtime API loads machine code only from CUDA 12.8 on.
struct Driver {
  SharedLibrary library{"libcuda.so.1"};

#define FFTARENA_FIND(name) library.function<decltype(name)>(#name)
  decltype(&cuGetErrorString) error_string = FFTARENA_FIND(cuGetErrorString);
  decltype(&cuCtxGetCurrent) current_context = FFTARENA_FIND(cuCtxGetCurrent);
  decltype(&cuCtxPushCurrent_v2) push_context = FFTARENA_FIND(cuCtxPushCurrent_v2);
  decltype(&cuCtxPopCurrent_v2) pop_context = FFTARENA_FIND(cuCtxPopCurrent_v2);
  decltype(&cuModuleLoadData) load_module = FFTARENA_FIND(cuModuleLoadData);
  decltype(&cuModuleUnload) unload_module = FFTARENA_FIND(cuModuleUnload);
  decltype(&cuModuleGetFunction) find_function = FFTARENA_FIND(cuModuleGetFunction);
  decltype(&cuFuncSetAttribute) set_attribute = FFTARENA_FIND(cuFuncSetAttribute);
  decltype(&cuLaunchKernelEx) launch = FFTARENA_FIND(cuLaunchKernelEx);
#undef FFTARENA_FIND
};

const Driver& driver() {
  static const Driver loaded;
  return loaded;
}

void check_driver(CUresult status, const char* action) {
  if (status != CUDA_SUCCESS) {
    const char* cause = nullptr;
    driver().error_string(status, &cause);
    const std::string message =
        fmt::format("{} failed: {}", action, cause != nullptr ? cause : "an unknown error");
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
      throw OutOfMemory(message);
    }
    throw std::runtime_error(message);
  }
}

/// The calling thread may not have used CUDA yet, and then has no context.
template <class Call>
CUresult in_context(CUcontext context, const Call& call) {
  CUresult status = driver().push_context(context);
  if (status == CUDA_SUCCESS) {
    status = call();
    driver().pop_context(&context);
  }
  return status;
}

}  // namespace

CompiledKernel::CompiledKernel(const std::string& machine_code, const char* name, int threads,
                               Size shared_bytes, int cluster)
    : threads_(threads), shared_bytes_(shared_bytes) {
  // A plan has made its stream by now, and the runtime has made the device's context current.
  check_driver(driver().current_context(&context_), "finding the current context");
  CUmodule loaded = nullptr;
  check_driver(driver().load_module(&loaded, machine_code.data()), "loading a compiled kernel");
  // Unloading fails only once the context is broken or gone.
  module_.reset(loaded, [context = context_](CUmodule unused) {
    in_context(context, [&] { return driver().unload_module(unused); });
  });
  check_driver(driver().find_function(&function_, loaded, name), "finding a compiled kernel");
  check_driver(driver().set_attribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                      static_cast<int>(shared_bytes)),
               "asking for shared memory");
  if (cluster > 8) {
    check_driver(
        driver().set_attribute(function_, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
        "asking for a large cluster");
  }
}

void CompiledKernel::launch(Size block_count, bool starts_early, cudaStream_t stream,
                            void* argument) const {
  if (block_count > INT32_MAX) {
    throw std::runtime_error("a kernel needs more blocks than CUDA can start");
  }
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{
      static_cast<unsigned>(block_count),   1,      1,      static_cast<unsigned>(threads_), 1, 1,
      static_cast<unsigned>(shared_bytes_), stream, &early, starts_early ? 1U : 0U};
  const auto start = [&] { return driver().launch(&config, function_, &argument, nullptr); };
  check_driver(in_context(context_, start), "starting a kernel");
}

}  // namespace fftarena::cuda
