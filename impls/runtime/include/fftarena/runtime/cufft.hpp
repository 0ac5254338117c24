#pragma once

// For kernels and variants that call cuFFT.

#include <cufftXt.h>

#include <memory>
#include <stdexcept>
#include <string>

#include <fftarena/runtime/errors.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::cufft {

inline const char* describe(cufftResult status) {
  switch (status) {
    case CUFFT_ALLOC_FAILED:
      return "out of memory";
    case CUFFT_INVALID_VALUE:
      return "an invalid pointer or parameter";
    case CUFFT_INTERNAL_ERROR:
      return "an internal error";
    case CUFFT_EXEC_FAILED:
      return "a kernel did not run";
    case CUFFT_SETUP_FAILED:
      return "the library did not start";
    case CUFFT_INVALID_SIZE:
      return "a size that it does not take";
    case CUFFT_NOT_IMPLEMENTED:
    case CUFFT_NOT_SUPPORTED:
      return "not supported";
    default:
      return "an error";
  }
}

inline void check(cufftResult status, const char* action) {
  if (status == CUFFT_SUCCESS) {
    return;
  }
  const std::string message = std::string("cuFFT failed at ") + action + ": " + describe(status) +
                              " (status " + std::to_string(static_cast<int>(status)) + ")";
  if (status == CUFFT_NOT_SUPPORTED || status == CUFFT_NOT_IMPLEMENTED) {
    throw Unsupported(message);
  }
  if (status == CUFFT_ALLOC_FAILED) {
    throw OutOfMemory(message);
  }
  throw std::runtime_error(message);
}

inline std::string release() {
  std::string text;
  for (const auto which : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int part = 0;
    check(cufftGetProperty(which, &part), "reading its version");
    text += (text.empty() ? "" : ".") + std::to_string(part);
  }
  return text;
}

/// Where the elements of one side lie, as cufftMakePlanMany64 takes it. The default is dense.
struct Side {
  const long long* embed = nullptr;
  long long stride = 1;
  long long distance = 0;
};

/// For the precisions that cufftType has no value for.
struct DataTypes {
  cudaDataType input;
  cudaDataType output;
  cudaDataType execution;
};

/// A plan whose work area the caller owns, so that it counts as theirs and plans can share one.
class Plan {
 public:
  Plan(int rank, const long long* lengths, Side in, Side out, cufftType type, Size batch,
       cudaStream_t stream = nullptr) {
    check(cufftMakePlanMany64(create(), rank, unchanged(lengths), unchanged(in.embed), in.stride,
                              in.distance, unchanged(out.embed), out.stride, out.distance, type,
                              batch, &work_bytes_),
          "planning");
    use_stream(stream);
  }

  Plan(int rank, const long long* lengths, Side in, Side out, DataTypes types, Size batch,
       cudaStream_t stream = nullptr) {
    check(cufftXtMakePlanMany(create(), rank, unchanged(lengths), unchanged(in.embed), in.stride,
                              in.distance, types.input, unchanged(out.embed), out.stride,
                              out.distance, types.output, batch, &work_bytes_, types.execution),
          "planning");
    use_stream(stream);
  }

  [[nodiscard]] Size work_bytes() const { return static_cast<Size>(work_bytes_); }

  void use_stream(cudaStream_t stream) const {
    check(cufftSetStream(*handle_, stream), "setting the stream");
  }

  void use_work_area(void* area) const {
    if (work_bytes_ > 0) {
      check(cufftSetWorkArea(*handle_, area), "setting the work area");
    }
  }

  void execute(void* input, void* output, int sign) const {
    check(cufftXtExec(*handle_, input, output, sign), "executing");
  }

 private:
  struct Destroy {
    void operator()(const cufftHandle* handle) const noexcept {
      // It fails only once the context is broken, which the call that broke it has reported.
      cufftDestroy(*handle);
      delete handle;
    }
  };

  static long long* unchanged(const long long* values) { return const_cast<long long*>(values); }

  cufftHandle create() {
    cufftHandle handle = 0;
    check(cufftCreate(&handle), "creating a plan");
    handle_.reset(new cufftHandle(handle));
    check(cufftSetAutoAllocation(handle, 0), "creating a plan");
    return handle;
  }

  std::unique_ptr<cufftHandle, Destroy> handle_;
  std::size_t work_bytes_ = 0;
};

}  // namespace fftarena::cufft
