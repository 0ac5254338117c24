#pragma once

#include "impls/fft/fused/pass.hpp"

namespace fftarena::fft::fused {

enum class Store : unsigned char { input, output, work };

/// One kernel.
struct Launch {
  /// One, or two that meet in L2.
  std::vector<Pass> passes;
  /// Where each pass reads, and then where the last writes.
  std::vector<Store> stores = {};
};

struct Route {
  int tile_bits = 0;
  std::vector<Launch> launches = {};
  /// An estimate, in copies of the data.
  double cost = 0;

  [[nodiscard]] bool needs_work_area() const;
};

/// The wires that a launch's tiles hold or move. The others tell its slabs apart.
Wires slab_wires(const Shape& shape, const Launch& launch);

/// The ways through with the fewest passes or one more. Two passes share a
/// launch only if their slab has `slab_bytes` at most.
std::vector<Route> find_routes(const Shape& shape, bool in_place, int tile_bits, Size slab_bytes);

}  // namespace fftarena::fft::fused
