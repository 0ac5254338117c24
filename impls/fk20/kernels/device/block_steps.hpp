#pragma once

// What AffineSumKernel does in shared memory. The host has plain stand-ins, for the tests.

#ifdef __CUDACC__
#include <cuda_pipeline.h>
#endif

#include "impls/fk20/kernels/user_data.hpp"

namespace fftarena::kernels::fk20 {

/// One warp for each of an SM's four schedulers, so that even few items spread over all SMs.
inline constexpr int block_threads = 128;

/// What one load moves.
using Piece = Limbs<4>;
inline constexpr int element_pieces = Fp::count / 4;

/// For all threads of a block together. One warp inverts for all four, since the threads of a warp
/// would save no time by sharing an inversion among themselves. `turn` picks that warp.
FK20_INLINE Fp inverse_in_block(const Fp& own, [[maybe_unused]] unsigned turn) {
#ifdef __CUDA_ARCH__
  __shared__ Array<Array<Fp, block_threads / 32>, 32> shared;
  Array<Fp, 4>& values = shared[threadIdx.x % 32];
  const unsigned warp = threadIdx.x / 32;
  values[warp] = own;
  __syncthreads();
  if (warp == (turn + blockIdx.x) % 4) {
    const Fp low = values[0] * values[1];
    const Fp high = values[2] * values[3];
    const Fp inverse = (low * high).inverse();
    FFTARENA_LOOP
    for (int i = 0; i < 4; i += 2) {
      const Fp of_pair = inverse * (i == 0 ? high : low);
      const Fp first = of_pair * values[i + 1];
      values[i + 1] = of_pair * values[i];
      values[i] = first;
    }
  }
  __syncthreads();
  return values[warp];
#else
  return own.inverse();
#endif
}

/// A thread's slots for elements and for pairs of digits. What it fetches from global memory is
/// there after its next `wait`, and takes no registers meanwhile.
template <int Elements, int Pairs>
class Inbox {
 public:
  /// The element's pieces are `stride` apart.
  FK20_INLINE void fetch(int slot, const Piece* first, int stride = 1) {
    FK20_UNROLL
    for (int i = 0; i < element_pieces; ++i) {
      copy(piece(slot, i), first + Size{i} * stride);
    }
  }
  FK20_INLINE void fetch(int slot, const Fp& element) {
    fetch(slot, reinterpret_cast<const Piece*>(&element));
  }
  FK20_INLINE void fetch_pair(int slot, const std::int16_t* first) {
    copy(pair(slot), reinterpret_cast<const Limb*>(first));
  }

  FK20_INLINE static void wait() {
#ifdef __CUDA_ARCH__
    __pipeline_commit();
    __pipeline_wait_prior(0);
#endif
  }

  FK20_INLINE Fp element(int slot) {
    Fp value;
    FK20_UNROLL
    for (int i = 0; i < element_pieces; ++i) {
      const Piece limbs = piece(slot, i);
      FK20_UNROLL
      for (int j = 0; j < 4; ++j) {
        value.limbs[4 * i + j] = limbs[j];
      }
    }
    return value;
  }
  FK20_INLINE int digit(int slot, unsigned which) {
    return static_cast<std::int16_t>(pair(slot) >> 16 * which);
  }

 private:
#ifdef __CUDA_ARCH__
  template <class Value>
  __device__ static void copy(Value& to, const Value* from) {
    __pipeline_memcpy_async(&to, from, sizeof(Value));
  }
  __device__ static Piece& piece(int slot, int i) {
    __shared__ Array<Array<Piece, block_threads>, Elements * element_pieces> pieces;
    return pieces[slot * element_pieces + i][threadIdx.x];
  }
  __device__ static Limb& pair(int slot) {
    __shared__ Array<Array<Limb, block_threads>, Pairs> pairs;
    return pairs[slot][threadIdx.x];
  }
#else
  template <class Value>
  static void copy(Value& to, const Value* from) {
    to = load(from);
  }
  Piece& piece(int slot, int i) { return pieces_[slot * element_pieces + i]; }
  Limb& pair(int slot) { return pairs_[slot]; }

  Array<Piece, Elements * element_pieces> pieces_{};
  Array<Limb, Pairs> pairs_{};
#endif
};

}  // namespace fftarena::kernels::fk20
