#pragma once

// For .cu files: what every kernel is written and launched with.

#include <cuda_runtime.h>

#include <fftarena/runtime/cuda.hpp>
#include <fftarena/runtime/host_device.hpp>

namespace fftarena {

/// The default number of threads in a block.
inline constexpr int usual_block = 256;

struct Geometry {
  Size blocks;
  int threads = usual_block;
  Size shared_bytes = 0;
};

inline Geometry thread_for_each(Size items) {
  return {divide_up(items, usual_block)};
}

/// For a grid-stride loop: enough blocks to fill any device, and few enough that an atomic result
/// from each costs little.
inline Geometry threads_for_all(Size items) {
  return {std::min<Size>(divide_up(items, usual_block), 1024)};
}

/// Lets a kernel have more than 48 KiB of dynamic shared memory. The limit is the kernel's, not the
/// launch's, so it goes to the device's maximum: no thread then lowers it under another's launch.
template <class Kernel>
void allow_shared_bytes(Kernel* kernel, Size bytes) {
  cudaFuncAttributes now{};
  cuda::check(cudaFuncGetAttributes(&now, kernel), "reading a kernel's attributes");
  if (now.maxDynamicSharedSizeBytes < bytes) {
    const int limit = cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                      static_cast<int>(now.sharedSizeBytes);
    cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limit),
                "asking for shared memory");
  }
}

/// The arguments have exactly the types of the kernel's parameters.
template <class First, class... Rest>
void launch(void (*kernel)(First, Rest...), Geometry geometry, cudaStream_t stream, First first,
            Rest... rest) {
  if (geometry.blocks == 0) {
    return;
  }
  if (geometry.blocks > INT32_MAX) {
    throw std::runtime_error("a kernel needs more blocks than CUDA can start");
  }
  if (geometry.shared_bytes > 48 * kibibyte) {
    allow_shared_bytes(kernel, geometry.shared_bytes);
  }
  Array<void*, 1 + sizeof...(Rest)> pointers{{&first, &rest...}};
  // Older toolkits cannot deduce a function's type here.
  cuda::check(
      cudaLaunchKernel<void(First, Rest...)>(kernel, dim3(geometry.blocks), dim3(geometry.threads),
                                             pointers.items, geometry.shared_bytes, stream),
      "starting a kernel");
}

extern __shared__ __align__(16) std::byte shared_bytes[];  // NOLINT(modernize-avoid-c-arrays)

template <class Value>
__device__ Value* shared_at(int offset) {
  return reinterpret_cast<Value*>(shared_bytes + offset);
}

__device__ inline int thread_number() {
  return static_cast<int>(threadIdx.x);
}

__device__ inline int block_size() {
  return static_cast<int>(blockDim.x);
}

__device__ inline int block_number() {
  return static_cast<int>(blockIdx.x);
}

/// With `thread_for_each`.
__device__ inline Size item_number() {
  return Size{block_number()} * block_size() + thread_number();
}

/// With `threads_for_all`: from one of a thread's items to its next.
__device__ inline int item_stride() {
  return static_cast<int>(gridDim.x) * block_size();
}

template <class Real>
__device__ void add_atomically(Complex<Real>* sum, Complex<Real> term) {
  atomicAdd(&sum->re, term.re);
  atomicAdd(&sum->im, term.im);
}

}  // namespace fftarena
