#pragma once

// The loop that measures the peak rate: independent chains of multiply-adds, all in registers.

#include <fftarena/host_device.hpp>

namespace fftarena::lattice {

inline constexpr int chain_count = 12;

/// Does `chain_count * rounds` multiply-adds. `factor` is below 1, and not a constant.
template <class Value>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Value run_chains(Value factor, int rounds) {
  Array<Value, chain_count> chains{{factor}};
  FFTARENA_UNROLL
  for (int i = 1; i < chain_count; ++i) {
    chains[i] = chains[i - 1] + factor;
  }
  for (int round = 0; round < rounds; ++round) {
    FFTARENA_UNROLL
    for (int i = 0; i < chain_count; ++i) {
      chains[i] = chains[i] * factor + 1;
    }
  }
  FFTARENA_UNROLL
  for (int i = 1; i < chain_count; ++i) {
    chains[0] += chains[i];
  }
  return chains[0];
}

}  // namespace fftarena::lattice
