#pragma once

// A pass in the kernel's terms.

#include "impls/fft/kernels/mixed/tile.hpp"

namespace fftarena::kernels::fft::mixed {

/// A table of exp(sign 2 pi i k m / order), with a row for each k of a radix and a column for each
/// m. With a radix of 0 it is a mirror round's one row, times sign i.
struct Twiddles {
  Table table;
  Size order;
  int radix;
};

struct Rounds {
  Rounds(const Pass& pass, const Block& block, int sign);

  template <class Real>
  [[nodiscard]] std::vector<Complex<Real>> twiddle_values() const;

  std::vector<RoundCode> codes;
  std::vector<Twiddles> twiddles;
  Size twiddle_count = 0;
  /// The tile's, with its padding, and the tasks'.
  Size shared_bytes = 0;
};

inline bool is_mirror_round(const RoundCode& code) {
  return code.source.form == form::paired || code.target.form == form::paired;
}

/// Throws Unsupported if there are more than the kernel takes.
Digits listed(const std::vector<Digit>& digits);

}  // namespace fftarena::kernels::fft::mixed
