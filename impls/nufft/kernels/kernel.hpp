#pragma once

// The spreading kernel psi, which weights the grid cells around a point, and its Fourier transform.

#include <cmath>
#include <numbers>
#include <vector>

#include <fftarena/runtime/host_device.hpp>

#include "impls/nufft/kernels/problem.hpp"

namespace fftarena::kernels::nufft {

inline constexpr int max_width = 16;

/// The kernel's shape. w is its width, and r = sqrt(1 - (2t/w)^2).
enum class Profile : std::uint8_t {
  /// psi(t) = exp(beta (r - 1)), the exponential of a semicircle, which is cheap to evaluate.
  semicircle,
  /// psi(t) = I0(beta r) / I0(beta), Kaiser-Bessel. It is more accurate, but needs polynomials.
  bessel,
};

/// psi(t) is zero unless |t| < w/2. t is in cells of a grid that is oversampled by sigma or more.
struct Kernel {
  int width = 0;
  double beta = 0;
  Profile profile = Profile::semicircle;
  double sigma = 2;

  /// psi for a value of r.
  [[nodiscard]] long double at_root(long double root) const;

  /// For the semicircle only.
  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Real at(Real t) const {
    const Real ratio = 2 * t / static_cast<Real>(width);
    const Real square = ratio * ratio;
    // sqrt(1 - s) - 1 in a form that does not cancel, since beta would magnify the loss.
    return square < 1 ? std::exp(-static_cast<Real>(beta) * square / (1 + std::sqrt(1 - square)))
                      : Real{0};
  }
};

/// The semicircle kernel for a tolerance. It defines the types `spread` and `interp`.
Kernel kernel_for(double tolerance);

/// A problem's kernel. Its width does not depend on the profile.
Kernel kernel_for(const Problem& problem, Profile profile = Profile::semicircle);

Kernel bessel_kernel(int width, double sigma);

/// For a Bessel kernel, about Psi(0) / Psi(pi / sigma): how much more deconvolution magnifies the
/// rounding errors of an axis's last mode than those of mode 0.
double deconvolution_range(const Kernel& kernel);

/// The terms of a polynomial fit. More would not help, because the kernel jumps at its edge.
FFTARENA_HOST_DEVICE constexpr int horner_terms(int width) {
  return width + 2;
}

/// One polynomial for each of the kernel's unit intervals. With a point's `offset` in [0, 1) and
/// z = 2 offset - 1, psi(offset + j - w/2) is the sum over p of result[j][p] z^p.
std::vector<std::vector<double>> fit_polynomials(const Kernel& kernel, int terms);

/// Psi(v), the integral of psi(t) cos(vt), for |v| <= pi / sigma.
class KernelTransform {
 public:
  explicit KernelTransform(const Kernel& kernel);

  [[nodiscard]] FFTARENA_HOST_DEVICE double operator()(double v) const {
    // Clenshaw's recurrence, for a Chebyshev series in v^2.
    const double z = 2 * (v / reach_) * (v / reach_) - 1;
    double later = 0;
    double current = 0;
    for (int k = terms - 1; k > 0; --k) {
      const double next = series_[k] + 2 * z * current - later;
      later = current;
      current = next;
    }
    return series_[0] + z * current - later;
  }

 private:
  static constexpr int terms = 20;

  double reach_;
  Array<double, terms> series_{};
};

/// 1 / Psi(2 pi k / fine_length) for k from 0 to modes / 2.
std::vector<double> deconvolution_factors(const KernelTransform& transform, Size modes,
                                          Size fine_length);

}  // namespace fftarena::kernels::nufft
