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
  /// The complex values of a tile for each thread, which also bound the radices.
  int values;
  Size shared_bytes;
  Size real_bytes;

  /// With room left for padding.
  [[nodiscard]] Size max_elements() const {
    return (shared_bytes - tile_offset) / (2 * real_bytes) * 15 / 16;
  }
  /// The elements of a tile that gives each thread its values.
  [[nodiscard]] Size capacity() const { return std::min(Size{threads} * values, max_elements()); }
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
  /// What it adds to a launch, in copies of the data.
  double cost = 0;

  [[nodiscard]] bool is_paired() const {
    return source.form == form::paired || target.form == form::paired;
  }
};

/// Whether the real axis can be transformed as half as many complex values.
bool can_pair(const Transform& transform);

/// The pass over the parts from `first` to before `end`, if they fit a block. Its tiles take only
/// indices that are `in_slab`.
std::optional<Pass> make_pass(const Layouts& layouts, int first, int end, const PerIndex& read,
                              const PerIndex& write, const std::vector<bool>& in_slab,
                              const Block& block);

Step scaled(const Step& step, Size factor);
Size length_of(const std::vector<Digit>& digits);
/// Joins neighbours that count as one digit, and drops those of length 1.
std::vector<Digit> joined(const std::vector<Digit>& digits);
/// How many elements follow one another on one side, from a stride of `first` on.
Size run_length(const std::vector<Digit>& digits, Size Step::* side, Size first);

}  // namespace fftarena::kernels::fft::mixed
