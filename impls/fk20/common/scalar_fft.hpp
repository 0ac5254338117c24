#pragma once

#include "impls/fk20/common/machine.hpp"

namespace fftarena::fk20 {

/// Transforms of scalars, in place and not normalised, on each run of one length in an array.
class ScalarFft {
 public:
  /// With all the powers of its root of unity.
  ScalarFft(Machine& machine, const std::vector<Fr>& roots)
      : machine_(machine), length_(std::ssize(roots)), roots_(machine.copy_of(roots)) {}

  void from_bit_reversed(Fr* values, Size count) const {
    for (Size half = 1; half < length_; half *= 2) {
      machine_.run(
          ScalarButterflyJob{values, count, roots_.get(), length_ / 2 / half, half, false});
    }
  }

  void to_bit_reversed(Fr* values, Size count) const {
    for (Size half = length_ / 2; half > 0; half /= 2) {
      machine_.run(ScalarButterflyJob{values, count, roots_.get(), length_ / 2 / half, half, true});
    }
  }

 private:
  Machine& machine_;
  Size length_;
  Owned<Fr> roots_;
};

}  // namespace fftarena::fk20
