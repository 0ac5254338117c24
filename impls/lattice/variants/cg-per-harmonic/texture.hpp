#pragma once

#include <cuda_runtime.h>

#include <fftarena/cuda.hpp>

#include "impls/lattice/kernels/nodes.hpp"

namespace fftarena::lattice_baselines {

/// A 3D array of floats that the hardware interpolates. Node p is at p + 1/2, and the last node's
/// value holds beyond it.
class Texture {
 public:
  explicit Texture(kernels::lattice::Node n)
      : extent_{static_cast<std::size_t>(n[2]), static_cast<std::size_t>(n[1]),
                static_cast<std::size_t>(n[0])} {
    const auto channel = cudaCreateChannelDesc<float>();
    cudaArray* array = nullptr;
    cuda::check(cudaMalloc3DArray(&array, &channel, extent_), "allocating a texture");
    array_.reset(array);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc reading{};
    std::ranges::fill(reading.addressMode, cudaAddressModeClamp);
    reading.filterMode = cudaFilterModeLinear;
    cuda::check(cudaCreateTextureObject(&object_, &resource, &reading, nullptr),
                "creating a texture");
  }

  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture() { cudaDestroyTextureObject(object_); }

  /// Copies a dense array on the device into the texture.
  void fill(void* values, cudaStream_t stream) const {
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {values, extent_.width * sizeof(float), extent_.width, extent_.height};
    copy.dstArray = array_.get();
    copy.extent = extent_;
    copy.kind = cudaMemcpyDeviceToDevice;
    cuda::check(cudaMemcpy3DAsync(&copy, stream), "filling a texture");
  }

  [[nodiscard]] cudaTextureObject_t object() const { return object_; }

 private:
  cudaExtent extent_;
  std::unique_ptr<cudaArray, decltype(&cudaFreeArray)> array_{nullptr, cudaFreeArray};
  cudaTextureObject_t object_ = {};
};

}  // namespace fftarena::lattice_baselines
