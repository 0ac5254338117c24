#pragma once

#include <vector>

#include "impls/fft/kernels/transform.hpp"

namespace fftarena::kernels::fft::decomposed {

/// A copy between an array and a chunk's buffer. Strides and offsets count elements.
struct Transfer {
  Size host_offset = 0;
  std::vector<Axis> axes;
  Size buffer_offset = 0;
  /// Whether the elements are reals.
  bool is_real = false;
  /// Whether this part of the array is kept on the device, and not on the host.
  bool is_kept = false;

  [[nodiscard]] Size element_bytes(const Transform& transform) const {
    return transform.complex_bytes() / (is_real ? 2 : 1);
  }
};

/// Cuts it into boxes that lie wholly within the array's first `kept` elements, or wholly beyond.
/// They are few if the array is dense.
std::vector<Transfer> split_upload(const Transfer& upload, Size kept);
std::vector<Transfer> split_download(const Transfer& download, Size kept);

}  // namespace fftarena::kernels::fft::decomposed
