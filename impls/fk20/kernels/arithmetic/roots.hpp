#pragma once

#include <algorithm>
#include <vector>

#include <fftarena/runtime/sizes.hpp>

#include "impls/fk20/kernels/arithmetic/field.hpp"

namespace fftarena::kernels::fk20 {

/// Of a power of two.
inline int log2_of(Size count) {
  return std::countr_zero(static_cast<std::uint64_t>(count));
}

FK20_INLINE int bit_reversed(int position, int bits) {
  int result = 0;
  for (int bit = 0; bit < bits; ++bit) {
    result = 2 * result + (position >> bit & 1);
  }
  return result;
}

inline Fr small_scalar(Size value) {
  return Fr::of({{static_cast<Limb>(value)}});
}

/// All the powers of root^((r - 1) / order), from 1 on. The order is a power of two.
inline std::vector<Fr> roots_of_unity(int root, Size order) {
  const Fr first = small_scalar(root).power((-Fr::one()).value(), log2_of(order));
  std::vector<Fr> powers{Fr::one()};
  while (std::ssize(powers) < order) {
    powers.push_back(powers.back() * first);
  }
  return powers;
}

/// The same, of its inverse.
inline std::vector<Fr> inverse_roots(int root, Size order) {
  std::vector<Fr> powers = roots_of_unity(root, order);
  std::reverse(powers.begin() + 1, powers.end());
  return powers;
}

}  // namespace fftarena::kernels::fk20
