#pragma once

#include <fftarena/runtime/layout.hpp>
#include <fftarena/runtime/precision.hpp>

namespace fftarena::kernels::fft {

using namespace strided;

/// A batch of unnormalised DFTs. No size of it overflows, and no two outputs share an address.
struct Transform {
  /// One to three, slowest first.
  std::vector<Axis> axes = {};
  /// None has length 1.
  std::vector<Axis> batch = {};
  Precision precision = Precision::f32;
  int sign = -1;
  bool is_real = false;
  bool in_place = false;

  [[nodiscard]] bool is_real_to_complex() const { return is_real && sign < 0; }
  [[nodiscard]] bool is_complex_to_real() const { return is_real && sign > 0; }
  [[nodiscard]] Size complex_bytes() const {
    return Size{2} * precision_traits(precision).real_bytes;
  }
  [[nodiscard]] Size points() const { return element_count(axes); }
  [[nodiscard]] Size members() const { return element_count(batch); }
  [[nodiscard]] std::vector<Size> lengths() const { return lengths_of(axes); }

  [[nodiscard]] Layout input() const {
    return layout_of(batch, axes, &Axis::in_stride, complex_bytes(), is_real, is_real_to_complex());
  }
  [[nodiscard]] Layout output() const {
    return layout_of(batch, axes, &Axis::out_stride, complex_bytes(), is_real,
                     is_complex_to_real());
  }
};

}  // namespace fftarena::kernels::fft
