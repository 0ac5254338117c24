#pragma once

// For many rows, the window sums stay affine, at 6 products for an addition. A thread has a batch
// of them in global memory, adds one term to each in a round, and needs one inversion for that.
// It is bound by multiplications in Fp, though it moves over 400 bytes for each addition.

#include "impls/fk20/kernels/device/sum_kernels.hpp"

namespace fftarena::kernels::fk20 {

/// Three elements for each window sum. Those of 32 sums are interleaved in pieces of 16 bytes, so
/// that a warp's accesses are contiguous.
struct AffineStates {
  enum Member : std::uint8_t { x, y, product_before, members };
  static constexpr int interleaved = 32;
  static constexpr int pieces = Fp::count / 4;

  Limbs<4>* data;

  [[nodiscard]] FK20_INLINE Limbs<4>* at(unsigned index, Member member) const {
    return data + (Size{index / interleaved} * members + member) * pieces * interleaved +
           index % interleaved;
  }

  [[nodiscard]] FK20_INLINE Fp read(unsigned index, Member member) const {
    Fp value;
    FK20_UNROLL
    for (int i = 0; i < pieces; ++i) {
      const Limbs<4> piece = at(index, member)[i * interleaved];
      FK20_UNROLL
      for (int j = 0; j < 4; ++j) {
        value.limbs[4 * i + j] = piece[j];
      }
    }
    return value;
  }

  FK20_INLINE void write(unsigned index, Member member, const Fp& value) const {
    FK20_UNROLL
    for (int i = 0; i < pieces; ++i) {
      const Limb* limbs = &value.limbs[4 * i];
      at(index, member)[i * interleaved] = {{limbs[0], limbs[1], limbs[2], limbs[3]}};
    }
  }
};

/// For all threads of a block together. One warp inverts for all four, since the threads of a warp
/// could not save time by sharing an inversion among themselves. `turn` picks that warp.
FK20_INLINE Fp inverse_in_block(const Fp& own, [[maybe_unused]] unsigned turn) {
#ifdef __CUDA_ARCH__
  __shared__ Array<Array<Fp, 4>, 32> shared;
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

/// Montgomery's trick has a pass that multiplies the denominators, and one in the opposite order
/// that divides. Here each round's second pass is the next round's first.
struct AffineSumKernel : WindowSums {
  AffineStates states;
  /// Whole blocks, and no more than there are window sums. They take those in turn.
  Size threads;

  [[nodiscard]] Size items() const { return threads; }

  FK20_INLINE void operator()(Size item) const {
    const auto batch = static_cast<int>((count() - 1 - item) / threads + 1);
    auto index = static_cast<unsigned>(item);
    auto stride = static_cast<unsigned>(threads);
    Fp product = Fp::one();
    FFTARENA_LOOP
    for (int term = 0; term < terms; ++term, stride = -stride) {
      Fp inverse = term == 0 ? product : inverse_in_block(product, term);
      product = Fp::one();
      int own = digit(term, index);
      int next = next_digit(term, index);
      FFTARENA_LOOP
      for (int left = batch - 1; left >= 0; --left) {
        const unsigned later = left > 0 ? index + stride : index;
        const int later_own = digit(term, later);
        const int later_next = next_digit(term, later);
        const unsigned position = index / static_cast<unsigned>(per_position());
        Affine point = entry(position, term, own);
        Affine sum{};
        Fp before{};
        if (term > 0) {
          sum = {states.read(index, AffineStates::x), states.read(index, AffineStates::y)};
          before = states.read(index, AffineStates::product_before);
        }
        point.y = own < 0 ? -point.y : point.y;
        if (const Fp run = point.x - sum.x; own != 0 && is_chord(sum.x, point.x, run)) {
          const Fp rise = point.y - sum.y;
          const Fp both = point.x + sum.x;
          const Fp reciprocal = inverse * before;
          inverse = inverse * run;
          const Fp slope = rise * reciprocal;
          const Fp x = square(slope) - both;
          sum = {x, slope * (sum.x - x) - sum.y};
        } else if (own != 0) {
          sum = special_sum(sum, point);
        }
        states.write(index, AffineStates::x, sum.x);
        states.write(index, AffineStates::y, sum.y);
        if (next != 0) {
          const Fp x = entry(position, term + 1, next).x;
          if (const Fp run = x - sum.x; is_chord(sum.x, x, run)) {
            states.write(index, AffineStates::product_before, product);
            product = product * run;
          }
        }
        index = later;
        own = later_own;
        next = later_next;
      }
    }
  }

 private:
  [[nodiscard]] FK20_INLINE int next_digit(int term, Size index) const {
    return term + 1 < terms ? digit(term + 1, index) : 0;
  }

  /// In G1, only infinity has x = 0.
  FK20_INLINE static bool is_chord(const Fp& x, const Fp& other_x, const Fp& run) {
    return !x.is_zero() && !other_x.is_zero() && !run.is_zero();
  }

  FK20_INLINE static Affine special_sum(const Affine& a, const Affine& b) {
    if (a.x.is_zero() || b.x.is_zero()) {
      return a.x.is_zero() ? b : a;
    }
    return (a.y - b.y).is_zero() ? to_affine(twice(Jacobian{a.x, a.y, Fp::one()})) : Affine{};
  }
};

/// Horner's rule, on AffineSumKernel's results.
struct AffineJoinKernel : WindowSums {
  AffineStates states;
  Jacobian* sums;

  [[nodiscard]] Size items() const { return length * rows; }

  FK20_INLINE void operator()(Size item) const {
    Jacobian total{};
    FFTARENA_LOOP
    for (int i = 2 * radix.windows - 1; i >= 0; --i) {
      const auto own = static_cast<unsigned>(index(item, i % 2, i / 2));
      const Fp x = states.read(own, AffineStates::x);
      total = total + Affine{i % 2 == 0 ? x : x * beta(), states.read(own, AffineStates::y)};
      if (i % 2 == 0 && i > 0) {
        total = radix.times(total);
      }
    }
    sums[item] = total;
  }
};

}  // namespace fftarena::kernels::fk20
