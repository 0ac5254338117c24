#pragma once

// The ways to cut a transform into passes, and to group those into launches.

#include "impls/fft/kernels/mixed/tile.hpp"

namespace fftarena::kernels::fft::mixed {

struct Limits {
  int sm_count;
  Size shared_bytes_per_sm;
  Size shared_bytes_per_block;
  /// The most that may pass through L2 between two passes.
  Size slab_bytes;
  /// The most blocks in a cluster, which is 1 before compute capability 9.0.
  int max_cluster;
  /// 0 leaves these to the planner. A launch that cannot have such a cluster has none.
  int threads = 0;
  int cluster = 0;
};

/// Where the data lies before or after a pass.
struct Store {
  enum Kind : std::uint8_t {
    input,
    output,
    /// All of it, in the workspace.
    whole,
    /// A few slabs at a time, in the workspace, where later slabs overwrite them in L2.
    ring,
    /// The place in the workspace that the pass reads.
    same
  };

  Kind kind;
  PerIndex strides = {};
  /// In the workspace: of all the data, or of one slot of a ring.
  Size reals = 0;
};

struct Launch {
  Block block;
  std::vector<Pass> passes;
  /// One more than there are passes.
  std::vector<Store> stores;
  double cost;
};

struct Route {
  std::vector<Launch> launches;
  /// An estimate of its time, in microseconds on an H100.
  double cost = 0;
};

/// The best `count`, or all if there are fewer, in order. The transform has no axis of length 1
/// that it could do without, no prime factor above `max_prime`, and if it is in place, sides that
/// coincide.
std::vector<Route> find_routes(const Transform& transform, const Limits& limits, Size count,
                               const Bands& bands = {});

}  // namespace fftarena::kernels::fft::mixed
