// At most 11 terms are needed on an axis, so a direct sum along each axis in turn is faster than an
// FFT. Exact angle reduction and pairwise summation make it as accurate.

#include "impls/lattice/kernels/cell.hpp"

#include <complex>
#include <numbers>
#include <span>

#include <fftarena/runtime/errors.hpp>

namespace fftarena::kernels::lattice {
namespace {

/// exp(2 pi i j / n). Whole quarter turns are taken out in integers, which leaves at most pi/4.
std::complex<double> root_of_unity(Size j, Size n) {
  constexpr std::array<std::complex<double>, 4> powers_of_i{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  const Size quarters = (4 * j + n / 2) / n;
  const double rest = static_cast<double>(4 * j - quarters * n) / static_cast<double>(n);
  return powers_of_i[quarters % 4] * std::polar(1.0, std::numbers::pi / 2 * rest);
}

template <class Term>
double pairwise_sum(Size first, Size count, const Term& term) {
  if (count > 32) {
    const Size half = count / 2;
    return pairwise_sum(first, half, term) + pairwise_sum(first + half, count - half, term);
  }
  std::array<double, 4> sums{};
  for (Size j = 0; j < count; ++j) {
    sums[j % 4] += term(first + j);
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// The series of each row of `n` values of `value(i)`. Its terms become the slowest axis.
template <class Value>
std::vector<double> transform_rows(Size count, Size n, int order, const Value& value) {
  std::vector<double> basis((2 * order + 1) * n, 1);
  for (Size m = 1; m <= order; ++m) {
    for (Size j = 0; j < n; ++j) {
      const std::complex<double> root = root_of_unity(m * j, n);
      basis[(2 * m - 1) * n + j] = 2 * root.real();
      basis[2 * m * n + j] = 2 * root.imag();
    }
  }
  const Size rows = count / n;
  std::vector<double> series((2 * order + 1) * rows);
  std::vector<double> values(n);
  for (Size row = 0; row < rows; ++row) {
    std::ranges::generate(values, [&, i = row * n]() mutable { return value(i++); });
    for (int term = 0; term <= 2 * order; ++term) {
      const auto product = [&](Size j) { return values[j] * basis[term * n + j]; };
      series[term * rows + row] = pairwise_sum(0, n, product) / static_cast<double>(n);
    }
  }
  return series;
}

}  // namespace

std::vector<double> cell_weights(const double* samples, const Lengths& lengths, int order) {
  const Size count = lengths[0] * lengths[1] * lengths[2];
  double min = samples[0];
  double max = samples[0];
  for (const double sample : std::span(samples, count)) {
    if (!std::isfinite(sample)) {
      throw UsageError("the cell's samples hold a NaN or an infinity");
    }
    min = std::min(min, sample);
    max = std::max(max, sample);
  }
  if (min == max || std::isinf(max - min)) {
    throw UsageError(min == max ? "the cell is constant, so it cannot be scaled to [0, 1]"
                                : "the range of the cell's samples overflows a double");
  }
  std::vector<double> series = transform_rows(
      count, lengths[2], order, [=](Size i) { return (samples[i] - min) / (max - min); });
  for (const Size n : {lengths[1], lengths[0]}) {
    series = transform_rows(std::ssize(series), n, order, [&](Size i) { return series[i]; });
  }
  return series;
}

}  // namespace fftarena::kernels::lattice
