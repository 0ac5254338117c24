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
    for (Size half = 1; half < length_; half *= 4) {
      run_levels(values, count, half, false);
    }
  }

  void to_bit_reversed(Fr* values, Size count) const {
    for (Size half = Size{1} << (log2_of(length_) - 1) / 2 * 2; half > 0; half /= 4) {
      run_levels(values, count, half, true);
    }
  }

 private:
  /// The level of `half`, and the one above it if there is one.
  void run_levels(Fr* values, Size count, Size half, bool in_frequency) const {
    if (2 * half == length_) {
      launcher_.run(ScalarButterflyKernel{values, count, roots(), 1, half, in_frequency});
    } else {
      launcher_.run(
          TwoLevelsKernel{values, count, roots(), length_ / 4 / half, half, in_frequency});
    }
  }

  Launcher& launcher_;
  Size length_;
  Buffer roots_;
};

}  // namespace fftarena::kernels::fk20
