#pragma once

// The sum of all gratings at a node: three sines and cosines, their multiples by the addition
// formulas, and one multiply-add for each of `cell_weights`. A Value is a Real, or a SIMD vector.

#include <numbers>
#include <type_traits>

#include "impls/lattice/kernels/nodes.hpp"

namespace fftarena::kernels::lattice {

/// The Taylor polynomial of cos y, or of sin y / y if `Odd` is 1. `square` is y^2.
template <class Real, int Odd, int Terms, int Term = 0, class Value>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Value series(Value square) {
  constexpr Real coefficient = [] {
    double value = 1;
    for (int power = 1; power <= 2 * Term + Odd; ++power) {
      value /= power;
    }
    return static_cast<Real>(Term % 2 == 0 ? value : -value);
  }();
  if constexpr (Term + 1 == Terms) {
    return Value{} + coefficient;
  } else {
    return coefficient + square * series<Real, Odd, Terms, Term + 1>(square);
  }
}

/// It needs no branch or table, so it vectorises. Its error is about one rounding of the angle.
template <class Real, class Value>
FFTARENA_HOST_DEVICE FFTARENA_INLINE void cosine_and_sine(Value angle, Value& cosine, Value& sine) {
  constexpr bool is_single = std::is_same_v<Real, float>;
#ifdef __CUDA_ARCH__
  if constexpr (is_single) {
    __sincosf(angle, &sine, &cosine);
    return;
  }
#endif
  constexpr int terms = is_single ? 7 : 11;
  // Adding this rounds to a whole number.
  constexpr Real shifter = is_single ? 0x1.8p23 : 0x1.8p52;
  const Value turns = angle * static_cast<Real>(std::numbers::inv_pi / 2);
  const Value half = (turns - ((turns + shifter) - shifter)) * std::numbers::pi_v<Real>;
  const Value half_sine = half * series<Real, 1, terms>(half * half);
  sine = 2 * half_sine * series<Real, 0, terms>(half * half);
  cosine = 1 - 2 * half_sine * half_sine;
}

/// cos phi, sin phi, cos 2 phi, sin 2 phi and so on.
template <class Real, int Order, class Value>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Array<Value, 2 * Order> multiples(Value phase) {
  Array<Value, 2 * Order> all;
  cosine_and_sine<Real>(phase, all[0], all[1]);
  FFTARENA_UNROLL
  for (int i = 2; i < 2 * Order; i += 2) {
    all[i] = all[i - 2] * all[0] - all[i - 1] * all[1];
    all[i + 1] = all[i - 1] * all[0] + all[i - 2] * all[1];
  }
  return all;
}

/// The weighted sum of all products of one factor from each of the first `Phases` phases.
template <int Phases, int Count, class Real, class Value>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Value weigh(const Real* weights,
                                                 const Array<Array<Value, Count>, 3>& factors) {
  if constexpr (Phases == 0) {
    // Subtracting 0 changes nothing, even -0, so it compiles to nothing.
    return *weights - Value{};
  } else {
    constexpr int stride = (Phases > 1 ? Count + 1 : 1) * (Phases > 2 ? Count + 1 : 1);
    Value sum = weigh<Phases - 1>(weights, factors);
    FFTARENA_UNROLL
    for (int i = 0; i < Count; ++i) {
      sum += factors[Phases - 1][i] * weigh<Phases - 1>(weights + (i + 1) * stride, factors);
    }
    return sum;
  }
}

template <int Order, class Real, class Value>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Value sum_gratings(const Real* weights,
                                                        const Array<Value, 3>& phases) {
  const Array<Array<Value, 2 * Order>, 3> factors{{multiples<Real, Order>(phases[0]),
                                                   multiples<Real, Order>(phases[1]),
                                                   multiples<Real, Order>(phases[2])}};
  return weigh<3>(weights, factors);
}

/// Calls `function(Real{}, std::integral_constant<int, order>{})`.
template <int Order = 1, class Function>
void with_real_and_order(const Problem& problem, const Function& function) {
  if (problem.order == Order) {
    with_real_type(problem.precision,
                   [&](auto real) { function(real, std::integral_constant<int, Order>{}); });
  } else if constexpr (Order < max_order) {
    with_real_and_order<Order + 1>(problem, function);
  }
}

}  // namespace fftarena::kernels::lattice
