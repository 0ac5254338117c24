// A smaller fine grid needs a wider kernel for the same error, which is about
// exp(-pi w sqrt(1 - 1 / sigma)). That pays where the points are few and the FFT dominates.

#include "impls/nufft/kernels/oversampling.hpp"

#include <algorithm>

#include "impls/nufft/kernels/host/footprints.hpp"
#include "impls/nufft/kernels/tiled/widths.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// Below so many cells, the grid stays in the cache and its FFT costs little.
constexpr double min_cells = 1 << 16;

double cells_of(const Problem& problem, const Kernel& kernel) {
  double cells = 1;
  for (const Size length : fine_lengths(problem.modes, kernel)) {
    cells *= static_cast<double>(length);
  }
  return cells;
}

/// An estimate in nanoseconds, for one core of an AMD EPYC with AVX2.
double host_cost(const Problem& problem, const Kernel& kernel) {
  const double rows = std::pow(kernel.width, problem.rank() - 1);
  const double vectors =
      row_vectors(kernel.width, problem.complex_bytes(), std::min(max_vector_bytes(), 32));
  const double point = rows * (0.4 + vectors * (problem.spreads() ? 0.35 : 0.2)) +
                       0.15 * problem.rank() * horner_terms(kernel.width) * vectors;
  const double cell = (problem.precision == Precision::f32 ? 3 : 5) * (problem.rank() == 1 ? 2 : 1);
  return point * static_cast<double>(problem.points) + cell * cells_of(problem, kernel);
}

/// The same for an H100. The FFT, the clearing and the atomics are bound by their traffic.
double device_cost(const Problem& problem, const Kernel& kernel) {
  const Lengths lengths = fine_lengths(problem.modes, kernel);
  const auto points = static_cast<double>(problem.points);
  const double cells = cells_of(problem, kernel);
  const double width = compiled_width(kernel.width, problem.real_bytes());
  const double touched = -std::expm1(-points * std::pow(width, problem.rank()) / cells) * cells;
  double traffic = problem.spreads() ? cells + 2 * touched : touched;
  double whole = cells;
  for (int axis = problem.rank() - 1; axis >= 0; --axis) {
    const double pruned =
        whole * static_cast<double>(problem.modes[axis]) / static_cast<double>(lengths[axis]);
    traffic += 1.15 * (whole + pruned);
    whole = pruned;
  }
  const double words = static_cast<double>(problem.real_bytes()) / 4;
  double point = problem.spreads()
                     ? 0.033 + 0.002 * width * words
                     : 0.02 + 0.0003 * std::pow(width, problem.rank()) * words * words;
  if (problem.rank() == 3 && !problem.spreads() &&
      suits_boxes(kernel.width, problem.real_bytes())) {
    point = 0.0006 * std::pow(width, 3);
  } else if (problem.rank() == 3) {
    const double rows = width <= 6 ? 8 : std::max(16.0, width + 6);
    const bool uses_mma = words == 2 && (width == 8 || width == 10);
    point = 0.0022 * rows * (width + 1) * (uses_mma ? 0.8 : words);
    // Neighbouring tiles overlap, and each moves its own copy of a cell through L2.
    traffic +=
        0.8 * touched * warp_columns / (warp_columns + 1 - width) * rows / (rows + 1 - width);
  }
  return point * points + traffic * static_cast<double>(problem.complex_bytes()) / 3000;
}

/// As accurate as `usual`, at the least oversampling that this width and the FFT's lengths allow.
Kernel widened(const Problem& problem, const Kernel& usual, int width) {
  const double ratio = static_cast<double>(usual.width) / width;
  const Lengths lengths =
      fine_lengths(problem.modes, bessel_kernel(width, 1 / (1 - ratio * ratio / 2)));
  double sigma = usual.sigma;
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    sigma = std::min(sigma,
                     static_cast<double>(lengths[axis]) / static_cast<double>(problem.modes[axis]));
  }
  return bessel_kernel(width, sigma);
}

}  // namespace

Kernel chosen_kernel(const Problem& problem, const Tuning& tuning, int backend) {
  const auto cost = backend == FFTARENA_HOST ? host_cost : device_cost;
  const Kernel usual = kernel_for(problem, Profile::bessel);
  const bool is_automatic = tuning.widening == 0;
  if (problem.type > Type::two || tuning.widening < 0 ||
      (is_automatic && (problem.points == 0 || cells_of(problem, usual) < min_cells))) {
    return usual;
  }
  const double roundoff = precision_traits(problem.precision).epsilon() / 2;
  const int widest =
      std::min(usual.width + tuned(static_cast<int>(tuning.widening), max_widening),
               backend == FFTARENA_HOST ? max_width : max_compiled_width(problem.real_bytes()));
  Kernel best = usual;
  for (int width = usual.width + 1; width <= widest; ++width) {
    const Kernel kernel = widened(problem, usual, width);
    if (roundoff * std::pow(deconvolution_range(kernel), problem.rank()) > problem.tolerance / 4) {
      break;
    }
    if (!is_automatic || cost(problem, kernel) < cost(problem, best)) {
      best = kernel;
    }
  }
  return best;
}

}  // namespace fftarena::kernels::nufft
