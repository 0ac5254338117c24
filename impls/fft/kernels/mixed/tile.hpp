#pragma once

// A pass's tile: the parts that it transforms, and as much of the other indices as fills it.

#include <algorithm>
#include <optional>

#include "impls/fft/kernels/mixed/code.hpp"
#include "impls/fft/kernels/mixed/layout.hpp"

namespace fftarena::kernels::fft::mixed {

/// What a block has to work with.
struct Block {
  int threads;
  /// How many share an SM.
  int per_sm;
  /// The complex values that a thread's registers hold, which bound the radices.
  int values;
  /// How many blocks share a tile.
  int cluster;
  Size shared_bytes;
  Size real_bytes;

  /// Of a tile, with its padding.
  [[nodiscard]] Size max_elements() const {
    return (shared_bytes - tile_offset) / (2 * real_bytes) * cluster;
  }
};

/// Stores to another block's shared memory are faster if they are aligned to 16 bytes.
inline int padding_unit(const Block& block, Size fastest_length) {
  return block.cluster > 1 && block.real_bytes == 4 && fastest_length % 2 == 0 ? 2 : 1;
}

/// How many rows an item of a mirror round takes, from a digit of this length.
inline Size mirror_rows(Size length, const Block& block, bool is_forward) {
  Size rows = std::min(block.values / (is_forward ? 2 : 4), max_mirror_rows);
  while (length % rows != 0) {
    --rows;
  }
  return rows;
}

/// What a pass asks of the device. The first three are in microseconds of one SM, over all blocks.
struct Demand {
  double memory = 0;
  double arithmetic = 0;
  double latency = 0;
  double blocks = 0;
  /// The 8-byte values that one thread handles, in all its rounds.
  double values = 0;
  /// Of all an SM's blocks.
  Size shared_bytes = 0;
};

/// Where a pass stands in its launch.
struct Situation {
  Block block;
  int sm_count;
  bool reads_l2;
  bool writes_l2;
  /// What its slab costs, if it writes one.
  double crowding;
};

/// A part as the pass transforms it.
struct Factor {
  Size length;
  Step step;
  /// The product of the axis's parts that are left to later passes.
  Size after;
  bool is_real;
  std::vector<Size> radices = {};
};

struct Pass {
  std::vector<Factor> factors;
  Side source = {};
  Side target = {};
  /// As in `RoundCode`.
  Step twin = {};
  /// The tile's other digits, those that number the tiles of a slab, and those that number slabs.
  std::vector<Digit> spectators = {};
  std::vector<Digit> tiles = {};
  std::vector<Digit> slabs = {};
  /// The length of the dimension that the tiles cut, if the last piece is short. Else 0.
  Size ragged_length = 0;
  Demand demand = {};

  /// Of a whole tile.
  [[nodiscard]] Size elements() const;
  /// The part that its first round transforms.
  [[nodiscard]] const Factor& slowest_factor() const;
  /// Of the digit that is the fastest in shared memory, and of a mirror round's slowest.
  [[nodiscard]] Size fastest_length() const;
  [[nodiscard]] Size mirror_digit_length() const;
  /// About what the tile takes in shared memory.
  [[nodiscard]] Size padded_elements(const Block& block) const;

  /// The digits of the places that a tile has on one side, with a part's digits as one.
  [[nodiscard]] std::vector<Digit> footprint(const Side& side) const;

  /// Whether `Step::frequency` counts along its outputs, and not its inputs.
  [[nodiscard]] bool writes_frequencies() const { return target.length > 0; }
  [[nodiscard]] bool is_paired() const {
    return source.form == form::paired || target.form == form::paired;
  }
};

/// Whether the real axis can be transformed as half as many complex values.
bool can_pair(const Transform& transform);

/// A pass before its tile is chosen.
struct Outline {
  Pass pass;
  /// The indices of a slab that it does not transform, nearest first.
  std::vector<Digit> others;
};

/// Of the pass over the parts from `first` to before `end`.
Outline outline_of(const Layouts& layouts, int first, int end, const PerIndex& read,
                   const PerIndex& write, const std::vector<bool>& in_slab);

/// With the radices and the tile that are estimated to be best. Empty if none fits the block.
std::optional<Pass> make_pass(const Outline& outline, const Situation& situation);

Step scaled(const Step& step, Size factor);
Size length_of(const std::vector<Digit>& digits);
/// Joins neighbours that count as one digit, and drops those of length 1.
std::vector<Digit> joined(const std::vector<Digit>& digits);
/// How many elements follow one another on one side, from a stride of `first` on.
Size run_length(const std::vector<Digit>& digits, Size Step::* side, Size first);

}  // namespace fftarena::kernels::fft::mixed
