#pragma once

// A pass in the kernel's terms.

#include <complex>

#include "impls/fft/kernels/mixed/tile.hpp"

namespace fftarena::kernels::fft::mixed {

/// A table of factor exp(sign 2 pi i k m / order), with a row for each k of `powers` and a column
/// for each m.
struct Twiddles {
  Table table;
  Size order;
  std::vector<Size> powers;
  std::complex<long double> factor;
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
  /// What a block's rank in its cluster adds to the place that it writes.
  Step rank_step = {};
  /// Of a block's share of the tile, without padding.
  Size block_bytes = 0;
  Runs runs = {};

 private:
  Table add_table(Size columns, Size order, std::vector<Size> powers,
                  std::complex<long double> factor = 1);
};

inline bool is_mirror_round(const RoundCode& code) {
  return code.source.form == form::paired || code.target.form == form::paired;
}

/// Throws Unsupported if there are more than the kernel takes.
Digits listed(const std::vector<Digit>& digits);

}  // namespace fftarena::kernels::fft::mixed
