#pragma once

// What the host tells the kernel. A thread holds a few bits of the index in its registers, and
// every address is a sum of three parts: the tile's, the thread's and the register's.

#include <fftarena/runtime/host_device.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::fft::fused {

/// The logarithm of the number of elements in a thread's registers, which take 256 bytes.
FFTARENA_HOST_DEVICE constexpr int register_bits(Size complex_bytes) {
  return complex_bytes == 8 ? 5 : 4;
}

/// The logarithm of the number of elements in a cache line, which also fill all 32 banks.
FFTARENA_HOST_DEVICE constexpr int line_bits(Size complex_bytes) {
  return register_bits(complex_bytes) - 1;
}

inline constexpr int max_register_bits = 5;
inline constexpr int max_thread_bits = 9;
inline constexpr int max_rounds = 6;

/// The first round of a pass reads device memory and the last writes it, counting in elements. All
/// other accesses go to shared memory, and count in bytes.
struct alignas(16) ThreadPart {
  int read;
  int write;
  /// For each of the round's two groups, the low bits of its axis's frequency.
  Array<int, 2> frequency;
};

/// A row of these has one for each lane, and then one for each warp.
inline constexpr int row_length = 32 + (1 << max_thread_bits) / 32;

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
  Array<int, max_register_bits> read;
  Array<int, max_register_bits> write;
  /// Where each layer's twiddles begin.
  Array<int, max_register_bits> twiddles;
};

struct PassCode {
  const void* from;
  void* to;
  /// Whether these accesses are marked evict-first, so that L2 keeps the data between two passes.
  bool streams_reads;
  bool streams_writes;
  int round_count;
  Array<RoundCode, max_rounds> rounds;
  /// For each tile of a unit.
  const TilePart* tiles;
  /// The row of its first round, in `LaunchCode::rows`.
  int first_row;
};

/// One pass over all tiles, or two. The tiles of a slab depend on those of the same slab alone.
struct LaunchCode {
  int pass_count;
  Array<PassCode, 2> passes;
  /// The number of tiles in each pass.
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
  /// The number of the next tile to take, and then the count of finished tiles for each slab. Null
  /// if each tile has its own block.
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

/// A bound on a block's shared memory, whatever its passes and their padding are.
constexpr Size max_shared_bytes(Size tile_bytes) {
  return exchange_offset(2 * max_rounds) + tile_bytes + 4 * kibibyte;
}

}  // namespace fftarena::kernels::fft::fused
