#include "reference/fft/trigonometric.hpp"

#include <algorithm>
#include <array>

#include "reference/fft/roots.hpp"

namespace fftarena::reference {
namespace {

constexpr Size block_elements = Size{1} << 18;
constexpr Size threaded_values = Size{1} << 15;

/// 2a and 2b for the types 1 to 4.
using Shifts = std::array<std::array<Size, 2>, 4>;
constexpr Shifts cosine_shifts{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
constexpr Shifts sine_shifts{{{2, 2}, {1, 2}, {2, 1}, {1, 1}}};

}  // namespace

template <class Real>
TrigonometricTransform<Real>::TrigonometricTransform(const Lengths& lengths, Size members,
                                                     Kind kind)
    : count_(members * product(lengths)), is_sine_(kind.is_sine) {
  const Size twice_a = (is_sine_ ? sine_shifts : cosine_shifts).at(kind.type - 1)[0];
  const Size twice_b = (is_sine_ ? sine_shifts : cosine_shifts).at(kind.type - 1)[1];
  const long double end_weight = kind.is_orthogonal ? std::numbers::sqrt2_v<long double> : 1;
  Size stride = product(lengths);
  for (const Size n : lengths) {
    stride /= n;
    const Size period = 2 * (kind.type == 1 ? n + twice_a - 1 : n);
    const Size block = std::clamp<Size>(block_elements / period, 1, count_ / n);
    Pass pass{n, stride, period, block, Transform<Real>({period}, block, +1)};
    pass.before.resize(n);
    pass.after.resize(n);
#pragma omp parallel for if (n >= threaded_values)
    for (Size i = 0; i < n; ++i) {
      const auto is_end = [&](Size twice_shift) { return (2 * i + twice_shift) % period == 0; };
      pass.before[i] = std::complex<Real>(unit_root(Wide{i} * twice_b, 2 * period) *
                                          (is_end(twice_a) ? end_weight : 2));
      pass.after[i] = std::complex<Real>(unit_root(Wide{twice_a} * (2 * i + twice_b), 4 * period) /
                                         (is_end(twice_b) ? end_weight : 1));
    }
    passes_.push_back(std::move(pass));
  }
}

template <class Real>
void TrigonometricTransform<Real>::operator()(std::complex<Real>* data) {
  for (Pass& pass : passes_) {
    const Size n = pass.length;
    std::vector<std::complex<Real>> padded(pass.block * pass.period);
    for (Size first = 0; first < count_ / n; first += pass.block) {
      // Calls `visit(element, its place in padded, its index)` for the lines of this block.
      const auto for_each_element = [&](const auto& visit) {
        const Size lines = std::min(pass.block, count_ / n - first);
#pragma omp parallel for if (lines * n >= threaded_values)
        for (Size line = 0; line < lines; ++line) {
          const Size start =
              (first + line) / pass.stride * pass.stride * n + (first + line) % pass.stride;
          for (Size i = 0; i < n; ++i) {
            visit(data[start + i * pass.stride], padded[line * pass.period + i], i);
          }
        }
      };
      std::ranges::fill(padded, Real{0});
      for_each_element([&](auto& x, auto& term, Size j) { term = x.real() * pass.before[j]; });
      pass.transform(padded.data());
      for_each_element([&](auto& y, auto& sum, Size k) {
        const std::complex<Real> turned = times(sum, pass.after[k]);
        y = is_sine_ ? turned.imag() : turned.real();
      });
    }
  }
}

template class TrigonometricTransform<double>;
template class TrigonometricTransform<long double>;

}  // namespace fftarena::reference
