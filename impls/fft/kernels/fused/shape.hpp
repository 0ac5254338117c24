#pragma once

// A transform of 2^n points has n index bits, and a layer of butterflies for each. Layer t of an
// axis works on the bit that is the t-th from the top of the axis's input index, and the t-th from
// the bottom of its output index. Between passes an axis is in Stockham's order: its finished bits
// lie lowest, as they will in the output, and the others above them, as they lay in the input.

#include <array>
#include <vector>

#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::fft::fused {

/// A number for each axis, fastest first.
using PerAxis = std::array<int, 3>;

/// An index bit is named by its position in the output's address. Those above a transform's own are
/// bits of the batch.
using IndexBit = int;
using IndexBits = std::vector<IndexBit>;

struct Shape {
  /// The logarithms of the lengths.
  PerAxis bits = {};
  Size complex_bytes = 8;
  Size members = 1;

  [[nodiscard]] int index_bit_count() const { return bits[0] + bits[1] + bits[2]; }
  [[nodiscard]] Size elements() const { return members << index_bit_count(); }
  [[nodiscard]] Size bytes() const { return elements() * complex_bytes; }

  [[nodiscard]] IndexBit index_bit(int axis, int layer) const {
    return (axis > 0 ? bits[0] : 0) + (axis > 1 ? bits[1] : 0) + layer;
  }

  /// A index bit's bit in the address, once so many layers of each axis are `done`.
  [[nodiscard]] int position(IndexBit of, const PerAxis& done) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (const int layer = of - index_bit(axis, 0); layer < bits[axis]) {
        return layer < done[axis] ? of : index_bit(axis, bits[axis] - 1 - layer + done[axis]);
      }
    }
    return of;
  }

  /// The reverse of `position`, which is its own.
  [[nodiscard]] IndexBit index_bit_at(int bit, const PerAxis& done) const {
    return position(bit, done);
  }
};

}  // namespace fftarena::kernels::fft::fused
