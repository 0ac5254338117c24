#pragma once

#include <string>

#include "reference/nufft/direct_sums.hpp"

namespace fftarena::reference::nufft {

std::string fftw_release();

/// The sums of direct_sums.hpp in quasilinear time, to a relative l2 error of about `accuracy`. Its
/// window is Kaiser-Bessel, whose transform has a closed form.
template <class Real>
class TightTransform {
 public:
  explicit TightTransform(double accuracy);

  [[nodiscard]] Values<double> type1(const PerAxis<Turns>& points, Input strengths,
                                     const PerAxis<Index>& wave_numbers) const;
  [[nodiscard]] Values<double> type2(const PerAxis<Turns>& points, Input modes,
                                     const PerAxis<Index>& wave_numbers) const;
  [[nodiscard]] Values<double> type3(const PerAxis<double>& points, Input strengths,
                                     const PerAxis<double>& targets, int sign) const;

 private:
  int width_;
};

}  // namespace fftarena::reference::nufft
