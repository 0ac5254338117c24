#pragma once

#include <cstddef>
#include <vector>

#include <fftarena/runtime/layout.hpp>

namespace fftarena::strided {

/// The same elements in as few axes as can hold them, by descending input stride.
std::vector<Axis> merged(std::vector<Axis> axes);

/// A transform's axes, with none of length 1 unless it is the only one or a real transform's
/// last.
std::vector<Axis> without_unit_axes(std::vector<Axis> axes, bool is_real);

/// Whether each output lies where its input did: for a real transform, in the usual padded rows.
bool sides_coincide(const Layout& input, const Layout& output);

/// Axes that pack these lengths in C order, on both sides.
std::vector<Axis> packed(const std::vector<Size>& lengths);

struct Offsets {
  Size in = 0;
  Size out = 0;
};

/// Where the element at a position in C order lies on each side.
Offsets offsets_at(const std::vector<Axis>& axes, Size position);

/// A strided copy as rows that are contiguous on both sides, and the axes that repeat them.
struct Rows {
  explicit Rows(const std::vector<Axis>& axes);

  Size length = 1;
  std::vector<Axis> repeats;
};

/// Copies between host arrays, from the input strides to the output strides, on many threads.
void copy_strided(std::byte* to, const std::byte* from, const std::vector<Axis>& axes,
                  Size element_bytes);

/// In ascending order.
std::vector<Size> divisors(Size n);

}  // namespace fftarena::strided
