#include "impls/nufft/kernels/kernel.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace fftarena::kernels::nufft {
namespace {

using Wide = long double;
constexpr Wide pi = std::numbers::pi_v<Wide>;

/// The first coefficients of a function's Chebyshev series on [-1, 1], from this many nodes.
std::vector<Wide> chebyshev_series(const std::function<Wide(Wide)>& function, int terms,
                                   int nodes) {
  std::vector<Wide> series(terms);
  for (int i = 0; i < nodes; ++i) {
    const Wide z = std::cos(pi * (i + Wide{0.5}) / nodes);
    const Wide value = 2 * function(z) / nodes;
    Wide before = z;
    Wide polynomial = 1;
    for (Wide& coefficient : series) {
      coefficient += value * polynomial;
      before = std::exchange(polynomial, 2 * z * polynomial - before);
    }
  }
  series[0] /= 2;
  return series;
}

std::vector<double> to_powers(const std::vector<Wide>& series) {
  const std::size_t terms = series.size();
  std::vector<Wide> sum(terms);
  // T(-1) = z and T(0) = 1 start the recurrence.
  std::vector<Wide> before(terms + 1);
  std::vector<Wide> polynomial(terms + 1);
  before[1] = polynomial[0] = 1;
  for (const Wide coefficient : series) {
    for (std::size_t p = 0; p < terms; ++p) {
      sum[p] += coefficient * polynomial[p];
      before[p] = (p > 0 ? 2 * polynomial[p - 1] : 0) - before[p];
    }
    std::swap(before, polynomial);
  }
  return {sum.begin(), sum.end()};
}

/// The substitution t = (w/2) sin(angle) removes the square root's singularity, so the integrand's
/// Chebyshev series converges fast.
Wide integrate_transform(const Kernel& kernel, Wide v) {
  constexpr int nodes = 64;
  const auto integrand = [&](Wide z) {
    const Wide angle = pi / 4 * (z + 1);
    const Wide cosine = std::cos(angle);
    return kernel.at_root(cosine) * cosine * std::cos(v * kernel.width / 2 * std::sin(angle));
  };
  const auto series = chebyshev_series(integrand, nodes, nodes);
  Wide integral = 0;
  for (int k = 0; k < nodes; k += 2) {
    integral += 2 * series[k] / (1 - k * k);
  }
  return kernel.width * pi / 4 * integral;
}

/// I0, by its power series.
Wide bessel_i0(Wide x) {
  Wide sum = 1;
  for (Wide k = 1, term = 1; term > sum * 1e-20L; ++k) {
    term *= x * x / (4 * k * k);
    sum += term;
  }
  return sum;
}

}  // namespace

long double Kernel::at_root(long double root) const {
  return profile == Profile::semicircle ? std::exp(beta * (root - 1))
                                        : bessel_i0(beta * root) / bessel_i0(beta);
}

Kernel kernel_for(double tolerance) {
  // The margin keeps an exact power of ten from being rounded up to the next width.
  const double digits = std::ceil(1 - std::log10(tolerance) - 1e-9);
  const int width = static_cast<int>(std::clamp<double>(digits, 2, max_width));
  constexpr std::array narrow_ratios{2.20, 2.26, 2.38};
  return {width, width * (width <= 4 ? narrow_ratios.at(width - 2) : 2.30)};
}

Kernel kernel_for(const Problem& problem, Profile profile) {
  if (!problem.has_fft()) {
    return kernel_for(problem.tolerance);
  }
  // Each cell of width gains a little less than a digit, so the error grows from 1 times the
  // tolerance at 1e-5 to 4 times at 1e-14, and type 3 doubles it. Those cases get one more cell.
  const bool is_tight = problem.tolerance < (problem.type == Type::three ? 1e-6 : 1e-9);
  const Kernel kernel = kernel_for(problem.tolerance / (is_tight ? 10 : 1));
  return profile == Profile::semicircle ? kernel : bessel_kernel(kernel.width, kernel.sigma);
}

Kernel bessel_kernel(int width, double sigma) {
  // The transform's main lobe then ends just short of the first alias of the last mode.
  const double reach = (1 - 0.5 / sigma) * width;
  return {width, std::numbers::pi * std::sqrt(reach * reach - 0.8), Profile::bessel, sigma};
}

double deconvolution_range(const Kernel& kernel) {
  const double edge = std::numbers::pi * kernel.width / (2 * kernel.sigma);
  return std::exp(kernel.beta - std::sqrt(kernel.beta * kernel.beta - edge * edge));
}

std::vector<std::vector<double>> fit_polynomials(const Kernel& kernel, int terms) {
  std::vector<std::vector<double>> polynomials;
  for (int j = 0; j < kernel.width; ++j) {
    const auto piece = [&](Wide z) {
      const Wide ratio = (z + 1 + 2 * j) / kernel.width - 1;
      return kernel.at_root(std::sqrt(1 - ratio * ratio));
    };
    polynomials.push_back(to_powers(chebyshev_series(piece, terms, 2 * terms)));
  }
  return polynomials;
}

KernelTransform::KernelTransform(const Kernel& kernel) : reach_(std::numbers::pi / kernel.sigma) {
  const auto transform = [&](Wide z) {
    return integrate_transform(kernel, reach_ * std::sqrt((z + 1) / 2));
  };
  std::ranges::copy(chebyshev_series(transform, terms, terms), series_.items);
}

std::vector<double> deconvolution_factors(const KernelTransform& transform, Size modes,
                                          Size fine_length) {
  const double step = 2 * std::numbers::pi / static_cast<double>(fine_length);
  std::vector<double> factors(modes / 2 + 1);
#pragma omp parallel for if (modes > 65536)
  for (Size k = 0; k <= modes / 2; ++k) {
    factors[k] = 1 / transform(step * static_cast<double>(k));
  }
  return factors;
}

}  // namespace fftarena::kernels::nufft
