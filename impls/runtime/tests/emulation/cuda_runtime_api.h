#pragma once

// As much of CUDA as our variants use, on one host thread, so that their kernels are tested
// with no GPU. These headers stand in for the toolkit's, and so keep its names.
// NOLINTBEGIN

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

#define __global__
#define __device__
#define __shared__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

#define CUDART_VERSION 13000

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidConfiguration,
  cudaErrorIllegalAddress,
  cudaErrorMemoryAllocation
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone };
enum cudaMemcpyKind { cudaMemcpyDefault };
enum {
  cudaStreamNonBlocking,
  cudaHostRegisterDefault,
  cudaEventDefault,
  cudaEventDisableTiming,
  cudaFuncAttributeMaxDynamicSharedMemorySize
};
enum cudaDeviceAttr {
  cudaDevAttrMaxSharedMemoryPerBlockOptin,
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrL2CacheSize,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor,
  cudaDevAttrComputeCapabilityMajor
};

struct cudaFuncAttributes {
  std::size_t sharedSizeBytes;
  int maxDynamicSharedSizeBytes;
  int ptxVersion;
};
struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
};

struct alignas(8) uint2 {
  unsigned x, y;
};
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

struct CUstream_st;
struct CUevent_st {
  std::chrono::steady_clock::time_point time;
};
using cudaStream_t = CUstream_st*;
using cudaEvent_t = CUevent_st*;

struct dim3 {
  explicit dim3(long count = 1) : x(static_cast<unsigned>(count)) {}
  unsigned x;
};

inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulation {

/// That of an H100.
inline constexpr int most_shared_bytes = 227 * 1024;

/// A test may pose as a card with less.
inline int shared_limit() {
  const char* kibibytes = std::getenv("FFTARENA_EMULATED_SHARED_KIB");
  return kibibytes != nullptr ? std::atoi(kibibytes) * 1024 : most_shared_bytes;
}

cudaError_t run(dim3 blocks, dim3 threads, std::size_t shared, const std::function<void()>& kernel);

/// A warp's MMA in f64. It has barriers, so all of a block's warps must call it together.
void mma_16x8x4(double* const* sum, const double* left, double right);

}  // namespace emulation

void __syncthreads();

template <class Real>
Real atomicAdd(Real* sum, Real term) {
  return std::exchange(*sum, *sum + term);
}

inline void atomicMax(unsigned long long* most, unsigned long long value) {
  *most = value > *most ? value : *most;
}

template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 blocks, dim3 threads, void** arguments,
                             std::size_t shared, cudaStream_t) {
  const auto call = [&]<class... Arguments>(void (*typed)(Arguments...)) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      typed(*static_cast<Arguments*>(arguments[I])...);
    }(std::index_sequence_for<Arguments...>());
  };
  return emulation::run(blocks, threads, shared, [&] { call(kernel); });
}

inline void __threadfence() {}  // NOLINT

inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int) {
  const int values[] = {emulation::shared_limit(), 1, 1 << 20, emulation::shared_limit() + 1024, 9};
  *value = values[which];
  return cudaSuccess;
}

inline cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t) {
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind,
                                   cudaStream_t) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

inline cudaError_t cudaMemcpy2DAsync(std::byte* to, std::size_t to_pitch, const std::byte* from,
                                     std::size_t from_pitch, std::size_t width, std::size_t rows,
                                     cudaMemcpyKind, cudaStream_t) {
  for (std::size_t row = 0; row < rows; ++row) {
    std::memcpy(to + row * to_pitch, from + row * from_pitch, width);
  }
  return cudaSuccess;
}

inline cudaError_t cudaHostGetDevicePointer(void** mapped, void* memory, unsigned) {
  *mapped = memory;
  return cudaSuccess;
}

/// As much as the mock device has.
inline cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = std::size_t{64} << 20;
  return cudaSuccess;
}

/// New memory holds NaNs.
inline cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (bytes > std::size_t{1} << 30 || posix_memalign(memory, 256, bytes) != 0) {
    return cudaErrorMemoryAllocation;
  }
  return cudaMemsetAsync(*memory, 0xff, bytes, nullptr);
}

inline cudaError_t cudaFree(void* memory) {
  std::free(memory);
  return cudaSuccess;
}

inline cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void*) {
  *attributes = {cudaMemoryTypeHost, 0};
  return cudaSuccess;
}

inline cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

inline const char* cudaGetErrorString(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) {
    return "out of memory";
  }
  return status == cudaErrorIllegalAddress ? "a write past the end of shared memory"
                                           : "an invalid configuration";
}

inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  *event = new CUevent_st;
  return cudaSuccess;
}

inline cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  event->time = std::chrono::steady_clock::now();
  return cudaSuccess;
}

inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  *milliseconds = std::chrono::duration<float, std::milli>(stop->time - start->time).count();
  return cudaSuccess;
}

/// The emulated MMA is slow, so kernels pose as Hopper's only if a test asks for that.
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel*) {
  attributes->ptxVersion = std::getenv("FFTARENA_EMULATED_MMA") != nullptr ? 90 : 75;
  return cudaSuccess;
}

// All work is done by the time that its call returns, so these have nothing to do.
inline constexpr auto succeed = [](auto...) { return cudaSuccess; };
inline constexpr auto cudaFuncSetAttribute = succeed, cudaGetDevice = succeed,
                      cudaStreamIsCapturing = succeed, cudaHostRegister = succeed,
                      cudaHostUnregister = succeed, cudaSetDevice = succeed,
                      cudaGetLastError = succeed, cudaStreamCreateWithFlags = succeed,
                      cudaStreamSynchronize = succeed, cudaStreamWaitEvent = succeed,
                      cudaEventSynchronize = succeed;

inline cudaError_t cudaStreamDestroy(cudaStream_t) {
  return cudaSuccess;
}

// NOLINTEND
