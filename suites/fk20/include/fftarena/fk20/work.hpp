#pragma once

// The work model, in products in Fp. A square counts 0.78 and a difference of two products 1.48, in
// proportion to their limb multiplications.

#include <algorithm>
#include <bit>

#include <fftarena/fk20/problem.hpp>

namespace fftarena::fk20::work {

inline constexpr double doubling = 5.82;
inline constexpr double addition = 14.6;
/// By a known scalar: two halves of 127 bits, an addition for every sixth bit, and a table of 8.
inline constexpr double multiplication = 127 * doubling + 43 * 9.82 + 90;

/// A product with a Hankel matrix, split into up to 16 blocks at a time by Toom-Cook.
inline double hankel(Size order) {
  if (order == 1) {
    return multiplication;
  }
  const Size blocks = std::min<Size>(order, 16);
  // Evaluating one set of blocks, and the transpose of that, for 2, 4, 8 and 16 blocks.
  constexpr std::array sums{44.0, 420.0, 1900.0, 9350.0};
  return static_cast<double>(order / blocks) *  // NOLINT(bugprone-integer-division): it is exact
             sums.at(std::countr_zero(static_cast<std::uint64_t>(blocks)) - 1) +
         static_cast<double>(2 * blocks - 1) * hankel(order / blocks);
}

/// For one row. The stage is a cyclic convolution, which splits into a Hankel product for each
/// power of two below its length. The row's mean needs no multiplication.
inline double stage(Size length) {
  double total = 0;
  for (Size order = 1; order < length; order *= 2) {
    total += hankel(order) + 4 * static_cast<double>(order) * addition;
  }
  return total;
}

/// Pippenger's method at its best width, with affine additions into the buckets.
inline double weighted_sum(double points, double bits) {
  double least = points * bits * addition;
  for (int width = 1; width <= 20; ++width) {
    least = std::min(least, bits / width * (points * 5.78 + (1 << width) * 9.82) + bits * doubling);
  }
  return least;
}

/// Each proof has a square root, a subgroup check, and a term in two sums, whose weights have 128
/// and 255 bits. Commitments and the pairing count nothing.
inline double verification(Size cells) {
  const auto count = static_cast<double>(cells);
  const double reading = 376 * 0.78 + 80 + 126 * doubling + 10 * 9.82;
  return count * reading + weighted_sum(count, 128) + weighted_sum(count, 255);
}

/// The lowest count known: the fixed-base sums have 9 windows of 14.17 bits for each half of a
/// scalar, and affine additions that share their inversions. Scalar arithmetic and compression
/// count nothing.
inline double min_products(const Problem& problem) {
  if (problem.operation == Operation::verify) {
    return verification(problem.batch_cells);
  }
  const auto terms = static_cast<double>(problem.cell);
  const double sum = problem.cell > 0 ? terms * 18 * 5.78 + 112 * doubling : 0;
  return static_cast<double>(problem.rows) *
         (stage(problem.length) + static_cast<double>(problem.length) * sum);
}

/// Its name in 0.1.0.
inline constexpr auto& least_products = min_products;

}  // namespace fftarena::fk20::work
