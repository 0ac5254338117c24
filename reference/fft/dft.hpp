#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace fftarena::reference {

using Size = std::int64_t;

/// Slowest axis first.
using Lengths = std::vector<Size>;

Size product(const Lengths& lengths);

/// Replaces each of `members` contiguous arrays by its unnormalised DFT with exp(sign 2 pi i jk/n).
/// Real transforms come here as complex ones, so there is one path to trust. `Real` is double or
/// long double.
template <class Real>
class Transform {
 public:
  Transform(Lengths lengths, Size members, int sign)
      : lengths_(std::move(lengths)), members_(members), sign_(sign) {}

  /// The first call makes a plan, which costs more than a short transform, and later ones reuse it.
  void operator()(std::complex<Real>* data);

 private:
  Lengths lengths_;
  Size members_;
  int sign_;
  std::shared_ptr<void> plan_;
};

template <class Real>
void transform(const Lengths& lengths, Size members, int sign, std::complex<Real>* data) {
  Transform<Real>(lengths, members, sign)(data);
}

/// The row at minus the index of `row`. Rows count through all axes but the last, in C order.
Size mirrored_row(const Lengths& lengths, Size row);

/// Given the first n/2 + 1 values of each row, fills in the rest by X[-k] = conj(X[k]).
template <class Real>
void complete_half_spectrum(const Lengths& lengths, Size members, std::complex<Real>* data);

std::string fftw_release();

}  // namespace fftarena::reference
