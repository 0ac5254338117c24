#pragma once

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
inline constexpr Size output_bytes = 2 * bytes + proofs * compressed_bytes;
}  // namespace blob

/// All sizes but `rows` are powers of two.
struct Problem {
  Operation operation = Operation::stage;
  /// The length of the stage, which is also the number of proofs in a row.
  Size length = blob::proofs;
  /// The size of the coset that one proof covers, or 0 for `stage`.
  Size cell = 0;
  /// The batch size. For `blobs`, each blob is a row.
  Size rows = 1;
  /// The stage's root of unity is this to the power (r - 1) / length.
  int root = blob::root;

  [[nodiscard]] Size coefficients() const { return length / 2 * cell; }

  [[nodiscard]] Size input_bytes() const {
    return rows * (operation == Operation::stage ? length * Size{sizeof(Point)}
                                                 : coefficients() * scalar_bytes);
  }
  [[nodiscard]] Size output_bytes() const {
    return rows *
           (operation == Operation::blobs ? blob::output_bytes : length * Size{sizeof(Point)});
  }
};

/// [tau^i] from i = 0, all in the subgroup. It is empty for `stage`.
struct Setup {
  /// At least as many as there are coefficients. Each z is 1 or 0.
  std::vector<Point> powers;
  /// The three blocks of Ethereum's file, compressed. Only `blobs` is sure to have the first two.
  std::vector<std::uint8_t> g1_lagrange_bytes;
  std::vector<std::uint8_t> g2_power_bytes;
  std::vector<std::uint8_t> g1_power_bytes;
};

}  // namespace fftarena::fk20
