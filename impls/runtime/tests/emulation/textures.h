#pragma once

// 3D textures of floats that clamp and interpolate, with a device's 8-bit weights. See
// cuda_runtime_api.h.
// NOLINTBEGIN

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cmath>
#include <vector>

enum {
  cudaMemcpyDeviceToDevice,
  cudaResourceTypeArray,
  cudaAddressModeClamp,
  cudaFilterModeLinear
};

struct cudaExtent {
  std::size_t width, height, depth;
};
struct cudaArray {
  cudaExtent extent;
  std::vector<float> values;
};
struct cudaPitchedPtr {
  void* ptr;
  std::size_t pitch, xsize, ysize;
};
struct cudaMemcpy3DParms {
  cudaPitchedPtr srcPtr;
  cudaArray* dstArray;
  cudaExtent extent;
  int kind;
};
struct cudaResourceDesc {
  int resType;
  struct {
    struct {
      cudaArray* array;
    } array;
  } res;
};
struct cudaTextureDesc {
  int addressMode[3];
  int filterMode;
};
using cudaTextureObject_t = const cudaArray*;

template <class Value>
int cudaCreateChannelDesc() {
  return 0;
}

inline cudaError_t cudaMalloc3DArray(cudaArray** array, const int*, cudaExtent n) {
  *array = new cudaArray{n, std::vector<float>(n.width * n.height * n.depth)};
  return cudaSuccess;
}

inline cudaError_t cudaFreeArray(cudaArray* array) {
  delete array;
  return cudaSuccess;
}

/// Of a whole, dense array.
inline cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t) {
  auto& values = copy->dstArray->values;
  std::copy_n(static_cast<const float*>(copy->srcPtr.ptr), values.size(), values.begin());
  return cudaSuccess;
}

inline cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture,
                                           const cudaResourceDesc* resource, const cudaTextureDesc*,
                                           std::nullptr_t) {
  *texture = resource->res.array.array;
  return cudaSuccess;
}

inline constexpr auto cudaDestroyTextureObject = succeed;

template <class Value>
Value tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  const cudaExtent n = texture->extent;
  const float place[] = {z - 0.5F, y - 0.5F, x - 0.5F};
  const std::size_t lengths[] = {n.depth, n.height, n.width};
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    std::size_t position = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int high = (corner >> axis) & 1;
      const double low = std::floor(place[axis]);
      const double share = std::round(256 * (place[axis] - low)) / 256;
      weight *= high ? share : 1 - share;
      position = position * lengths[axis] + std::clamp<long>(low + high, 0, lengths[axis] - 1);
    }
    sum += weight * texture->values[position];
  }
  return static_cast<Value>(sum);
}

// NOLINTEND
