#pragma once

// CUB's interface, on the standard library. See cuda_runtime_api.h.

#include <cuda_runtime_api.h>

#include <utility>

namespace cub {

struct DeviceScan {
  static cudaError_t ExclusiveSum(void* area, std::size_t& bytes, int* values, int count,
                                  cudaStream_t = nullptr) {
    bytes = 1;
    for (int i = 0, sum = 0; area != nullptr && i < count; ++i) {
      sum += std::exchange(values[i], sum);
    }
    return cudaSuccess;
  }
};

}  // namespace cub
