#pragma once

#include "impls/fk20/kernels/launcher.hpp"

namespace fftarena::kernels::fk20 {

/// A batch of contiguous FFTs of scalars, in place and not normalised. `count` is their total size.
class ScalarFft {
 public:
  /// `roots` has all the powers of the root of unity, so its size is the FFT's length.
  ScalarFft(Launcher& launcher, const std::vector<Fr>& roots)
      : launcher_(launcher),
        length_(std::ssize(roots)),
        roots_(Buffer::copy_of(launcher.context, roots)) {}

  [[nodiscard]] const Fr* roots() const { return roots_.data<Fr>(); }

  void from_bit_reversed(Fr* values, Size count) const {
    for (Size half = 1; half < length_; half *= 2) {
      launcher_.run(
          ScalarButterflyKernel{values, count, roots_.data<Fr>(), length_ / 2 / half, half, false});
    }
  }

  void to_bit_reversed(Fr* values, Size count) const {
    for (Size half = length_ / 2; half > 0; half /= 2) {
      launcher_.run(
          ScalarButterflyKernel{values, count, roots_.data<Fr>(), length_ / 2 / half, half, true});
    }
  }

 private:
  Launcher& launcher_;
  Size length_;
  Buffer roots_;
};

}  // namespace fftarena::kernels::fk20
