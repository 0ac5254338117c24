#pragma once

#include "impls/fft/kernels/fused/pass.hpp"

namespace fftarena::kernels::fft::fused {

/// An array that a pass reads or writes.
enum class Store : unsigned char { input, output, workspace };

/// One kernel.
struct Launch {
  /// One, or two. The second then reads the results of the first from L2.
  std::vector<TilePass> passes;
  /// Where each pass reads, and then where the last writes.
  std::vector<Store> stores = {};
};

/// One way to divide a transform's layers of butterflies among passes and kernel launches.
struct Route {
  int tile_bits = 0;
  std::vector<Launch> launches = {};
  /// An estimate, in copies of the data.
  double cost = 0;

  [[nodiscard]] bool needs_workspace() const;
};

/// The index bits that a launch's tiles hold or move. The others tell its slabs apart.
IndexBits slab_index_bits(const Shape& shape, const Launch& launch);

/// All routes with the fewest possible passes, and if that is two, those with three. Two passes
/// share a launch only if their slab has `slab_bytes` at most.
std::vector<Route> find_routes(const Shape& shape, bool in_place, int tile_bits, Size slab_bytes);

}  // namespace fftarena::kernels::fft::fused
