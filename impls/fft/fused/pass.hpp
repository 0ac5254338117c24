#pragma once

#include <optional>

#include "impls/fft/fused/wires.hpp"

namespace fftarena::fft::fused {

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
  /// The groups' wires come first.
  Wires registers = {};
  /// The lanes' come first.
  Wires threads = {};
};

/// One trip of every tile through a block.
struct Pass {
  /// The layers that are done before and after it.
  PerAxis before = {};
  PerAxis after = {};
  Wires tile = {};
  /// The logarithm of how many elements lie together in a tile, up to a line's.
  int run_bits = 0;

  [[nodiscard]] int layer_count() const;
  /// Its layers on the axis that earlier passes left unfinished, if there is one.
  [[nodiscard]] Group carried(const Shape& shape) const;
  [[nodiscard]] bool has(Wire wire) const;
  /// Whether a tile is written elsewhere than it was read, so that it needs another array.
  [[nodiscard]] bool moves(const Shape& shape) const;
};

/// Empty if a tile cannot hold these layers along with half a line, or could not fill the
/// registers.
std::optional<Pass> make_pass(const Shape& shape, const PerAxis& before, const PerAxis& after,
                              int tile_bits);

/// The fewest in which a warp reads and writes device memory in whole runs, or nearly.
std::vector<Round> plan_rounds(const Shape& shape, const Pass& pass);

}  // namespace fftarena::fft::fused
