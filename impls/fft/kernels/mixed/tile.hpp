#pragma once

// A pass's tile: the parts that it transforms, and as much of the other indices as fills it.

#include <algorithm>
#include <optional>

#include "impls/fft/kernels/mixed/code.hpp"
#include "impls/fft/kernels/mixed/layout.hpp"

namespace fftarena::kernels::fft::mixed {

struct Knobs {
  int prefetch = 0;
  double distance = 0.5;
  double lead = 1.4;
  double slots = 2;
  int pad = 0;
  int seed = 0;
  double sigma = 0.06;
};
inline thread_local Knobs knobs;
double noise(double scale);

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
  return (block.cluster > 1 || knobs.pad) && block.real_bytes == 4 && fastest_length % 2 == 0 ? 2
                                                                                              : 1;
}

/// What a pass asks of each resource that may bound it. cost.hpp has the unit.
struct Demand {
  double memory = 0;
  double arithmetic = 0;
  double latency = 0;
  double blocks = 0;
  std::vector<double> raw = {};
};

/// Where a pass stands in its launch.
struct Situation {
  Block block;
  int sm_count;
  bool reads_l2;
  bool writes_l2;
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
  [[nodiscard]] std::size_t slowest_factor() const;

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
