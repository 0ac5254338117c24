#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace fftarena::reference::lattice {

using Size = std::int64_t;

/// The lengths along z, y and x.
using Lengths = std::array<Size, 3>;

/// A value for each node, in C order.
using Field = std::vector<double>;

constexpr Size node_count(const Lengths& lengths) {
  return lengths[0] * lengths[1] * lengths[2];
}

/// Loops over fewer nodes than this run on one thread.
inline constexpr Size parallel_threshold = 16384;

}  // namespace fftarena::reference::lattice
