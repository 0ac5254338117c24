#pragma once

// What the host tells the mixed-radix kernel. An element's index is a list of digits, and each of
// its addresses is a sum of the digits times their steps.
//
// `RoundCode` and `PassCode` become constants in the kernel's source, and templates take them by
// reference. So the compiler folds every field, and the emulation runs the same code on variables.
// Their fields are all of type `Size`, so that the source can list them without knowing them.

#include <fftarena/runtime/host_device.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::fft::mixed {

inline constexpr int max_digits = 16;
inline constexpr int max_radix = 32;
inline constexpr int max_prime = 13;
inline constexpr int line_bytes = 128;
inline constexpr int max_mirror_rows = 8;
/// In one launch.
inline constexpr int max_passes = 3;

/// The complex values that a thread may hold at once, which take 256 bytes.
FFTARENA_HOST_DEVICE constexpr int max_values(Size real_bytes) {
  return real_bytes == 4 ? max_radix : max_radix / 2;
}

/// What one unit of a digit adds to each of an element's addresses.
struct Step {
  /// In the pass's source and target, counted in reals.
  Size read;
  Size write;
  /// In the tile in shared memory, counted in complex values.
  Size shared;
  /// The columns of a round's two tables of twiddle factors.
  Size inner;
  Size outer;
  /// Along the axis of the forms `half`, `folded` and `band`.
  Size frequency;
  /// Along the one dimension that the tiles cut into pieces.
  Size column;
};

/// A digit's part in the mirror image k -> -k of the axes that a pass transforms.
namespace mirror {
inline constexpr Size unchanged = 0;
inline constexpr Size lowest_digit = 1;
inline constexpr Size higher_digit = 2;
}  // namespace mirror

struct Digit {
  Size length;
  Step step;
  Size mirror;
};

/// Least significant first. The last takes whatever is left of a number, whatever its length.
struct Digits {
  Size count;
  Array<Digit, max_digits> items;
};

/// How the values that a round reads or writes are stored.
namespace form {
inline constexpr Size shared = 0;
inline constexpr Size complex = 1;
/// Their real parts alone, or as twin rows.
inline constexpr Size real = 2;
/// Frequencies up to length / 2 alone. A reader doubles those that stand for two, and takes zeros
/// for the rest, which leaves the real part of its result as it should be.
inline constexpr Size half = 3;
/// A frequency k above length / 2 is the conjugate of the value at length - k.
inline constexpr Size folded = 4;
/// The half spectrum of reals whose pairs the tile transforms as `length` complex values. A pair is
/// two neighbours in a row, or if the row is odd, one real of it and one of its twin.
inline constexpr Size paired = 5;
/// In the shared memory of a cluster's blocks, of which each gets `length` of a butterfly's
/// outputs.
inline constexpr Size distributed = 6;
/// Only the frequencies around 0, each times a factor of its own. A reader takes zeros for the
/// rest.
inline constexpr Size band = 7;
}  // namespace form

/// The frequencies from -(count / 2) on. Frequency 0 lies at `origin`, and those before it wrap.
struct Band {
  Size count = 0;
  Size origin = 0;
  /// Where its factors start in the table of all axes'.
  Size factors = 0;
};

struct Side {
  Size form;
  /// Whether accesses are marked evict-first, so that L2 keeps the data between two passes.
  Size streams;
  Size length;
  /// From one frequency to the next, in reals.
  Size stride;
  /// For `folded`: the pass has only the frequencies whose remainder by this is at most half of it.
  Size modulus;
  Band band = {};
};

/// Twiddle factors w^(k m), with a column for each m. It is absent if it has no columns.
struct Table {
  Size start;
  Size columns;
};

/// A butterfly's output k is multiplied by w^(m (k % n)) and by w^(m (k - k % n)), with n from
/// here. So a table needs a row for each of 1, 2, ..., n - 1, and then for n, 2 n, ...
FFTARENA_HOST_DEVICE constexpr int low_powers(int radix) {
  return radix <= 4 ? radix : radix <= 9 ? 3 : radix <= 20 ? 4 : 6;
}

FFTARENA_HOST_DEVICE constexpr int table_rows(int radix) {
  return low_powers(radix) - 1 + (radix - 1) / low_powers(radix);
}

/// The roots of unity are in fixed point, which holds every bit of a double of their size.
inline constexpr double root_unit = 0x1p-62;

/// A butterfly along one digit for each value of the other digits.
struct RoundCode {
  Size radix;
  Step step;
  /// From a row of reals to its twin, if the tile holds the two as one complex row. Else zeros.
  Step twin;
  /// In a mirror round, an item has a pair for each value of this digit, which may be mirrored too.
  Size mirror;
  Size sign;
  /// The other digits. Neighbouring threads differ in the first.
  Digits digits;
  Size items;
  Size threads;
  /// The first round of a cluster is shared among so many blocks. Else 1.
  Size blocks;
  /// How many items a thread loads before it works on any.
  Size batch;
  /// Whether the last tiles reach past the array's edge.
  Size is_ragged;
  Size is_scaled;
  Side source;
  Side target;
  /// For the axis's later digits: those in the tile, and those that a later pass transforms.
  Table inner;
  Table outer;
  /// The cosine and sine of sign 2 pi j / radix, for each j.
  Array<Size, 2 * max_radix> roots;
};

/// The runs of memory that a whole tile reads.
struct Runs {
  Digits digits;
  Size count;
  Size bytes;
};

/// Where a pass's tiles lie. The tiles of a slab depend on those of the same slab alone.
struct PassCode {
  Digits tiles;
  Digits slabs;
  /// From one slot to the next, in reals, on a side that is a ring buffer of slabs. Else 0.
  Size read_slot;
  Size write_slot;
  Size threads;
  /// How many blocks share a tile, and the bytes that each gets from the others and itself.
  Size cluster;
  Size received_bytes;
  /// Of a whole tile, if the last tiles have fewer. Else 0.
  Size columns;
  /// In a launch of one pass, these are prefetched. From a ring, they are discarded once read.
  Runs runs;
};

/// Until a counter has reached a count.
struct Wait {
  int counter;
  int count;
};

struct alignas(16) Task {
  int pass;
  int tile;
  int slab;
  int slot;
  /// For the pass before to write the slab, and for the pass after to read what the slot held.
  Array<Wait, 2> waits;
};

/// Counter 0 numbers the tasks, and counter 1 counts the blocks that have ended. Each other one
/// counts the finished tiles of one slab in one pass. All are 0 before and after a launch.
FFTARENA_HOST_DEVICE constexpr int counter_of(int slab, int pass) {
  return 2 + slab * max_passes + pass;
}

/// Shared memory holds two tasks, a word for the block's own use, and then the tile.
inline constexpr int word_offset = 2 * sizeof(Task);
inline constexpr int tile_offset = 128;

struct PassArguments {
  const void* from;
  void* to;
  const void* twiddles;
  const void* factors;
  Size columns;
  double scale;
};

/// What may differ between two launches of one compiled kernel.
struct Arguments {
  Array<PassArguments, max_passes> passes;
  /// With several passes.
  const Task* tasks;
  int task_count;
  int* counters;
  int counter_count;
  /// With one: each block prefetches the tile of the block that comes so many later. 0 is none.
  int prefetch_distance;
};

}  // namespace fftarena::kernels::fft::mixed
