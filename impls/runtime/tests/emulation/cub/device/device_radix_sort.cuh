#pragma once

// CUB's interface, on the standard library. See cuda_runtime_api.h.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace cub {

template <class Value>
struct DoubleBuffer {
  DoubleBuffer() = default;
  DoubleBuffer(Value* current, Value* other) : buffers{current, other} {}
  Value* Current() const { return buffers[0]; }

  std::array<Value*, 2> buffers{};
};

struct DeviceRadixSort {
  /// Eight bits in each pass, so that the result ends in either buffer, as CUB's does.
  static cudaError_t SortPairs(void* area, std::size_t& bytes, DoubleBuffer<unsigned>& keys,
                               DoubleBuffer<int>& values, int count, int first_bit, int end_bit,
                               cudaStream_t = nullptr) {
    bytes = 1;
    for (int bit = first_bit; area != nullptr && bit < end_bit; bit += 8) {
      const unsigned mask = (1U << std::min(8, end_bit - bit)) - 1;
      std::vector<int> order(count);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, {}, [&](int i) { return keys.Current()[i] >> bit & mask; });
      for (int i = 0; i < count; ++i) {
        keys.buffers[1][i] = keys.Current()[order[i]];
        values.buffers[1][i] = values.Current()[order[i]];
      }
      std::swap(keys.buffers[0], keys.buffers[1]);
      std::swap(values.buffers[0], values.buffers[1]);
    }
    return cudaSuccess;
  }
};

}  // namespace cub
