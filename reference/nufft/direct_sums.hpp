#pragma once

// The three transforms, term by term. `Real` is that of the terms; sums are in long double.

#include <span>

#include "reference/nufft/turns.hpp"

namespace fftarena::reference::nufft {

using Input = std::span<const std::complex<double>>;

/// sum_j c[j] exp(i k.x_j) for every combination k of the axes' wave numbers, in C order.
template <class Real>
Values<double> type1_sums(const PerAxis<Turns>& points, Input strengths,
                          const PerAxis<Index>& wave_numbers);

/// sum_k f[k] exp(i k.x_j) for each point.
template <class Real>
Values<double> type2_sums(const PerAxis<Turns>& points, Input modes,
                          const PerAxis<Index>& wave_numbers);

/// sum_j c[j] exp(s i q_m.x_j) for each target.
template <class Real>
Values<double> type3_sums(const PerAxis<double>& points, Input strengths,
                          const PerAxis<double>& targets, int sign);

}  // namespace fftarena::reference::nufft
