#pragma once

// Transposes a chunk and multiplies it by twiddle factors, in one trip through memory. The host and
// the device run the same arithmetic.

#include <cmath>
#include <cstdint>
#include <numbers>

#include <fftarena/runtime/host_device.hpp>
#include <fftarena/runtime/precision.hpp>
#include <fftarena/runtime/sizes.hpp>

struct CUstream_st;

namespace fftarena::kernels::fft {

/// exp(2 pi i power / order). Whole quarter turns come off in integers, so the angle that is
/// rounded is at most pi/4, however large the order.
FFTARENA_HOST_DEVICE inline Complex<double> twiddle_factor(Size power, Size order) {
  const auto quarters =
      static_cast<Size>(std::rint(4 * static_cast<double>(power) / static_cast<double>(order)));
  const double angle = std::numbers::pi / 2 * static_cast<double>(4 * power - quarters * order) /
                       static_cast<double>(order);
  const Complex<double> near{std::cos(angle), std::sin(angle)};
  const Complex<double> turned = (quarters & 1) == 0 ? near : Complex<double>{-near.im, near.re};
  return (quarters & 2) == 0 ? turned : Complex<double>{-turned.re, -turned.im};
}

// NOLINTBEGIN(modernize-avoid-c-arrays): a kernel's argument, and std::array is host code
/// The result is contiguous. Its axes are listed fastest first.
struct Reorder {
  static constexpr int max_axes = 12;
  static constexpr int max_twiddles = 3;
  static constexpr int no_axis = -1;
  /// Indices are 32 bits wide, which halves the cost of dividing.
  static constexpr Size max_elements = (Size{1} << 31) - 1;

  /// The factor exp(sign 2 pi i j (first_k + k) / order), j and k being the indices on two axes.
  struct Twiddle {
    int j_axis = no_axis;
    int k_axis = no_axis;
    Size first_k = 0;
    Size order = 1;
  };

  std::uint32_t elements = 1;
  int axes = 0;
  std::uint32_t length[max_axes] = {};
  std::uint32_t source_stride[max_axes] = {};
  int twiddles = 0;
  Twiddle twiddle[max_twiddles] = {};
  int sign = -1;

  /// Adds the next slower axis, and returns its number.
  int add_axis(Size axis_length, Size stride) {
    length[axes] = static_cast<std::uint32_t>(axis_length);
    source_stride[axes] = static_cast<std::uint32_t>(stride);
    elements *= length[axes];
    return axes++;
  }
};

template <class Real>
FFTARENA_HOST_DEVICE Complex<Real> reordered_element(const Reorder& reorder,
                                                     const Complex<Real>* source,
                                                     std::uint32_t position) {
  std::uint32_t place = 0;
  std::uint32_t j[Reorder::max_twiddles] = {};
  std::uint32_t k[Reorder::max_twiddles] = {};
  for (int axis = 0; axis < reorder.axes; ++axis) {
    const std::uint32_t index = position % reorder.length[axis];
    position /= reorder.length[axis];
    place += index * reorder.source_stride[axis];
    for (int t = 0; t < Reorder::max_twiddles; ++t) {
      j[t] = axis == reorder.twiddle[t].j_axis ? index : j[t];
      k[t] = axis == reorder.twiddle[t].k_axis ? index : k[t];
    }
  }
  if (reorder.twiddles == 0) {
    return source[place];
  }
  Complex<double> value{source[place].re, source[place].im};
  for (int t = 0; t < Reorder::max_twiddles; ++t) {
    const Reorder::Twiddle& twiddle = reorder.twiddle[t];
    if (t < reorder.twiddles) {
      value = value * twiddle_factor(reorder.sign * (twiddle.first_k + k[t]) * j[t], twiddle.order);
    }
  }
  return {static_cast<Real>(value.re), static_cast<Real>(value.im)};
}
// NOLINTEND(modernize-avoid-c-arrays)

/// `target` may be `source` if the strides leave every element in its place.
void reorder_on_device(const Reorder& reorder, Precision precision, const void* source,
                       void* target, CUstream_st* stream);

}  // namespace fftarena::kernels::fft
