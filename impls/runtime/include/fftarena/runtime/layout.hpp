#pragma once

// Strided arrays, as the FFT's kernels and its suite both describe them.

#include <vector>

#include <fftarena/runtime/sizes.hpp>

namespace fftarena::strided {

// Plug-ins use these types. In a namespace of their own, they do not bring the functions below into
// argument-dependent lookup, where those would clash with a plug-in's helpers of the same name.
namespace types {

/// Strides count elements of their own side's type. The length is the logical one: on a real
/// transform's last axis, the complex side has length/2 + 1 values.
struct Axis {
  Size length = 1;
  Size in_stride = 1;
  Size out_stride = 1;

  bool operator==(const Axis&) const = default;
};

struct Dimension {
  Size length;
  Size stride;
};

/// Where the elements of one side, input or output, lie in memory.
struct Layout {
  std::vector<Dimension> batch;
  std::vector<Dimension> axes;
  bool is_complex = true;
  Size element_bytes = 0;

  /// The batch's dimensions, then the transform's.
  [[nodiscard]] std::vector<Dimension> dimensions() const;
  [[nodiscard]] Size count() const;
  /// From the lowest address to the end of the highest element, gaps included.
  [[nodiscard]] Size span_bytes() const;
  /// How much of that span lies before the first element. It is 0 unless a stride is negative.
  [[nodiscard]] Size leading_bytes() const;
  /// Whether the elements fill their span, each place once, in whatever order.
  [[nodiscard]] bool is_dense() const;
  /// Whether they fill it in C order.
  [[nodiscard]] bool is_contiguous() const;
};

}  // namespace types

using types::Axis;
using types::Dimension;
using types::Layout;

/// One side of a batch of transforms, with that side's `stride` of each axis. Of a real transform's
/// two sides, one `has_reals`, and the other has the half spectrum.
Layout layout_of(const std::vector<Axis>& batch, const std::vector<Axis>& axes, Size Axis::* stride,
                 Size complex_bytes, bool is_real_transform, bool has_reals);

/// Whether two elements share an address. Throws UsageError where more than 2^22 elements
/// interleave so irregularly that each would have to be tried.
bool overlaps(const Layout& layout);

std::vector<Size> lengths_of(const std::vector<Axis>& axes);
/// The product of the lengths.
Size element_count(const std::vector<Axis>& axes);

/// In ascending order, with repeats.
std::vector<Size> prime_factors(Size n);
/// Of all their lengths, or 1.
Size largest_prime_factor(const std::vector<Axis>& axes);

}  // namespace fftarena::strided
