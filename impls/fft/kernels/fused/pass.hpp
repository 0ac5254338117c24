#pragma once

#include <optional>

#include "impls/fft/kernels/fused/shape.hpp"

namespace fftarena::kernels::fft::fused {

/// Consecutive layers of one axis.
struct Group {
  int axis = 0;
  int first = 0;
  int count = 0;
};

/// What happens between two exchanges.
struct Round {
  /// The first is empty only if both are.
  std::array<Group, 2> groups = {};
  /// The groups' index bits come first.
  IndexBits registers = {};
  /// The lanes' come first.
  IndexBits threads = {};
};

/// One trip of every tile through a block.
struct TilePass {
  /// The layers that are done before and after it.
  PerAxis before = {};
  PerAxis after = {};
  IndexBits tile = {};
  /// The logarithm of how many elements lie together in a tile, up to a line's.
  int run_bits = 0;

  [[nodiscard]] int layer_count() const;
  /// Its layers on the axis that earlier passes left unfinished, if there is one.
  [[nodiscard]] Group carried(const Shape& shape) const;
  [[nodiscard]] bool has(IndexBit index_bit) const;
  /// Whether a tile is written elsewhere than it was read, so that it needs another array.
  [[nodiscard]] bool moves(const Shape& shape) const;
};

/// Empty if a tile cannot hold these layers along with half a line, or could not fill the
/// registers.
std::optional<TilePass> make_pass(const Shape& shape, const PerAxis& before, const PerAxis& after,
                                  int tile_bits);

/// The fewest in which a warp reads and writes device memory in whole runs, or nearly.
std::vector<Round> plan_rounds(const Shape& shape, const TilePass& pass);

}  // namespace fftarena::kernels::fft::fused
