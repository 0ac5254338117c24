#pragma once

// What the host tells the kernel. A thread holds a few bits of the index in its registers, and
// every address is a sum of three parts: the tile's, the thread's and the register's.

#include <fftarena/host_device.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::fft::fused {

/// A thread holds 256 bytes.
FFTARENA_HOST_DEVICE constexpr int register_bits(Size complex_bytes) {
  return complex_bytes == 8 ? 5 : 4;
}

/// So many elements fill a line of the cache, and all the banks of shared memory.
FFTARENA_HOST_DEVICE constexpr int line_bits(Size complex_bytes) {
  return register_bits(complex_bytes) - 1;
}

inline constexpr int most_register_bits = 5;
inline constexpr int most_thread_bits = 9;
inline constexpr int most_rounds = 6;

/// The first round of a pass reads device memory and the last writes it, counting in elements. All
/// other accesses go to shared memory, and count in bytes.
struct alignas(16) ThreadPart {
  int read;
  int write;
  /// For each of the round's two groups, the low bits of its axis's frequency.
  Array<int, 2> frequency;
};

/// A row of these has one for each lane, and then one for each warp.
inline constexpr int row_length = 32 + (1 << most_thread_bits) / 32;

struct alignas(16) TilePart {
  int read;
  int write;
  /// Of the axis that an earlier pass left unfinished.
  int frequency;
};

/// A layer of butterflies on each of the first `layers` register bits. The first `split` of them
/// are a group on one axis, and the others on another.
struct RoundCode {
  int split;
  int layers;
  /// For each group: -1 if the tile's frequency is on its axis, and else 0.
  Array<int, 2> carries;
  /// For each register bit.
  Array<int, most_register_bits> read;
  Array<int, most_register_bits> write;
  /// Where each layer's twiddles begin.
  Array<int, most_register_bits> twiddles;
};

struct PassCode {
  const void* from;
  void* to;
  /// Whether L2 should let go of these first, to keep what passes between two passes.
  bool streams_reads;
  bool streams_writes;
  int round_count;
  Array<RoundCode, most_rounds> rounds;
  /// For each tile of a unit.
  const TilePart* tiles;
  /// Of its first round.
  int first_row;
};

/// One pass over all tiles, or two. The tiles of a slab depend on those of the same slab alone.
struct LaunchCode {
  int pass_count;
  Array<PassCode, 2> passes;
  /// Of each pass.
  int tile_count;
  /// A unit is one transform, or one tile if that is more. These three are logarithms.
  int unit_elements;
  int unit_tiles;
  int slab_tiles;
  /// How many tiles the first pass keeps ahead of the second.
  int lead;
  /// With one pass, the last tile may reach past these.
  Size elements;
  /// One for each round.
  const ThreadPart* rows;
  int row_count;
  const void* twiddles;
  /// The next ticket, and then the finished tiles of each slab. Null if each tile has its own
  /// block.
  int* counters;
};

/// What a block does next.
struct alignas(16) Task {
  Size read;
  Size write;
  int frequency;
  /// -1 if nothing is left.
  int pass;
  int slab;
  bool is_ready;
};

/// Shared memory holds two tasks, the rows, and then the tile.
FFTARENA_HOST_DEVICE constexpr int exchange_offset(int row_count) {
  return static_cast<int>(2 * sizeof(Task) + sizeof(ThreadPart) * row_length * row_count);
}

/// Whatever the passes and their padding are.
constexpr Size most_shared_bytes(Size tile_bytes) {
  return exchange_offset(2 * most_rounds) + tile_bytes + 4 * kibibyte;
}

}  // namespace fftarena::fft::fused
