#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <fftarena/sizes.hpp>

namespace fftarena::fk20 {

enum class Operation : std::uint8_t {
  /// From points to points. Both arrays are [position][row].
  stage,
  /// From scalars as [row][coefficient], lowest degree first, to points as [position][row].
  proofs,
  /// From blobs to each blob's cells and then its compressed proofs, as EIP-7594 has them.
  blobs,
  /// From the given cells of each blob, as [row][cell], to the output of `blobs`.
  recover,
  /// From a CellBatch to one std::uint32_t: 1 if every cell agrees with its commitment and its
  /// proof, and otherwise 0. It is also 0 if a point is not in G1, an element is not below r, or an
  /// index is not below 128.
  verify,
};

/// The point (x / z^2, y / z^3) of G1, or infinity if z is 0. Each coordinate is multiplied by
/// 2^384, reduced modulo p, and little-endian. This is the layout of blst_p1.
struct Point {
  std::array<std::uint64_t, 6> x;
  std::array<std::uint64_t, 6> y;
  std::array<std::uint64_t, 6> z;
};

/// A coefficient is little-endian, and a blob's element big-endian. Both are below r.
inline constexpr Size scalar_bytes = 32;
inline constexpr Size compressed_bytes = 48;

namespace blob {
inline constexpr Size elements = 4096;
inline constexpr Size cell = 64;
inline constexpr Size proofs = 2 * elements / cell;
inline constexpr int root = 7;
inline constexpr Size bytes = elements * scalar_bytes;
inline constexpr Size cell_bytes = cell * scalar_bytes;
inline constexpr Size output_bytes = 2 * bytes + proofs * compressed_bytes;
}  // namespace blob

/// The input of `verify` is these four arrays, one after the other. Its entries may come in any
/// order, and with repeats.
struct CellBatch {
  static constexpr Size entry_bytes =
      blob::cell_bytes + 2 * compressed_bytes + sizeof(std::uint64_t);

  CellBatch(const void* input, Size count)
      : cells(static_cast<const std::uint8_t*>(input)),
        commitments(cells + count * blob::cell_bytes),
        proofs(commitments + count * compressed_bytes),
        cell_indices(reinterpret_cast<const std::uint64_t*>(proofs + count * compressed_bytes)) {}

  const std::uint8_t* cells;
  const std::uint8_t* commitments;
  const std::uint8_t* proofs;
  const std::uint64_t* cell_indices;
};

/// `length` and `cell` are powers of two.
struct Problem {
  Operation operation = Operation::stage;
  /// The length of the stage, which is also the number of proofs in a row.
  Size length = blob::proofs;
  /// The size of the coset that one proof covers, or 0 for `stage`.
  Size cell = 0;
  /// The batch size. Each blob is a row.
  Size rows = 1;
  /// The stage's root of unity is this to the power (r - 1) / length.
  int root = blob::root;
  /// For `recover`: the cells that each blob has, 64 or more. A verifier must go by its input.
  std::array<bool, blob::proofs> has_cell = {};
  /// For `verify`: the entries of a batch. It may be 0.
  Size batch_cells = 0;

  [[nodiscard]] Size coefficients() const { return length / 2 * cell; }
  /// Whether it is one of Ethereum's three operations.
  [[nodiscard]] bool has_blobs() const { return operation >= Operation::blobs; }

  /// Those of `has_cell`, ascending.
  [[nodiscard]] std::vector<std::uint64_t> cell_indices() const {
    std::vector<std::uint64_t> indices;
    for (std::uint64_t index = 0; index < has_cell.size(); ++index) {
      if (has_cell.at(index)) {
        indices.push_back(index);
      }
    }
    return indices;
  }

  [[nodiscard]] Size input_bytes() const {
    switch (operation) {
      case Operation::stage:
        return rows * length * Size{sizeof(Point)};
      case Operation::recover:
        return rows * std::count(has_cell.begin(), has_cell.end(), true) * blob::cell_bytes;
      case Operation::verify:
        return batch_cells * CellBatch::entry_bytes;
      default:
        return rows * coefficients() * scalar_bytes;
    }
  }
  [[nodiscard]] Size output_bytes() const {
    if (operation == Operation::verify) {
      return sizeof(std::uint32_t);
    }
    return rows * (has_blobs() ? blob::output_bytes : length * Size{sizeof(Point)});
  }
};

/// [tau^i] from i = 0, all in the subgroup. It is empty for `stage`.
struct Setup {
  /// At least as many as there are coefficients. Each z is 1 or 0.
  std::vector<Point> powers;
  /// The three blocks of Ethereum's file, compressed. Without blobs, the first two may be empty.
  std::vector<std::uint8_t> g1_lagrange_bytes;
  std::vector<std::uint8_t> g2_power_bytes;
  std::vector<std::uint8_t> g1_power_bytes;
};

}  // namespace fftarena::fk20
