#pragma once

#include <ranges>

#include "impls/fft/kernels/mixed/planner.hpp"
#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft::mixed {

inline constexpr Limits h100{132, 228 * kibibyte, 227 * kibibyte, 50 * mebibyte / 3, 16};

/// Out of place. `flags` is ocf, ocb, orf or orb.
inline Transform contiguous(const std::string& flags, const std::vector<Size>& lengths, Size batch,
                            Precision precision) {
  Transform transform{
      .precision = precision, .sign = flags.at(2) == 'f' ? -1 : 1, .is_real = flags.at(1) == 'r'};
  Size in = 1;
  Size out = 1;
  for (const Size length : std::views::reverse(lengths)) {
    const Size spectrum = transform.is_real && transform.axes.empty() ? length / 2 + 1 : length;
    transform.axes.insert(transform.axes.begin(), {length, in, out});
    in *= transform.sign < 0 ? length : spectrum;
    out *= transform.sign < 0 ? spectrum : length;
  }
  transform.batch = merged({{batch, in, out}});
  return transform;
}

}  // namespace fftarena::kernels::fft::mixed
