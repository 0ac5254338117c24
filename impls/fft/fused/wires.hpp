#pragma once

// A transform of 2^n points has n wires, one for each bit of the index. Layer t of an axis works on
// the wire that enters as bit t of the axis counted from the top, and leaves as bit t from the
// bottom. Between passes an axis is in Stockham's order: its finished wires lie lowest, as they
// will in the output, and the others above them, as they lay in the input.

#include <array>
#include <vector>

#include <fftarena/sizes.hpp>

namespace fftarena::fft::fused {

/// A number for each axis, fastest first.
using PerAxis = std::array<int, 3>;

/// Named by its bit in the output. Those above a transform's own are bits of the batch.
using Wire = int;
using Wires = std::vector<Wire>;

struct Shape {
  /// The logarithms of the lengths.
  PerAxis bits = {};
  Size complex_bytes = 8;
  Size members = 1;

  [[nodiscard]] int wire_count() const { return bits[0] + bits[1] + bits[2]; }
  [[nodiscard]] Size elements() const { return members << wire_count(); }
  [[nodiscard]] Size bytes() const { return elements() * complex_bytes; }

  [[nodiscard]] Wire wire(int axis, int layer) const {
    return (axis > 0 ? bits[0] : 0) + (axis > 1 ? bits[1] : 0) + layer;
  }

  /// A wire's bit in the address, once so many layers of each axis are `done`.
  [[nodiscard]] int position(Wire of, const PerAxis& done) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (const int layer = of - wire(axis, 0); layer < bits[axis]) {
        return layer < done[axis] ? of : wire(axis, bits[axis] - 1 - layer + done[axis]);
      }
    }
    return of;
  }

  /// The reverse of `position`, which is its own.
  [[nodiscard]] Wire wire_at(int bit, const PerAxis& done) const { return position(bit, done); }
};

}  // namespace fftarena::fft::fused
