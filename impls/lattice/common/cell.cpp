#include "impls/lattice/common/cell.hpp"

#include <fftw3.h>

#include <memory>
#include <stdexcept>

#include "impls/lattice/common/nodes.hpp"

namespace fftarena::lattice {

Harmonics cell_harmonics(const Problem& problem, std::span<const double> samples) {
  const Node n = extents(problem.cell);
  const Node kept{{n[0], n[1], n[2] / 2 + 1}};
  std::vector<double> scaled(samples.size());
  Harmonics spectrum(volume(kept));
  if (fftw_init_threads() != 0) {
    fftw_plan_with_nthreads(1);
  }
  const std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)> plan(
      fftw_plan_dft_r2c_3d(n[0], n[1], n[2], scaled.data(),
                           reinterpret_cast<fftw_complex*>(spectrum.data()), FFTW_ESTIMATE),
      fftw_destroy_plan);
  if (!plan) {
    throw std::runtime_error("FFTW has no plan for the cell");
  }
  const auto extremes = std::ranges::minmax(samples);
  std::ranges::transform(samples, scaled.begin(), [&](double sample) {
    return (sample - extremes.min) / (extremes.max - extremes.min);
  });
  fftw_execute(plan.get());

  Harmonics harmonics(problem.harmonics());
  for (int m = 0; m < problem.harmonics(); ++m) {
    Node mode = node_at(m, {{problem.side(), problem.side(), problem.side()}});
    const int sign = mode[2] < problem.order ? -1 : 1;
    for (int axis = 0; axis < 3; ++axis) {
      mode[axis] = (sign * (mode[axis] - problem.order) + n[axis]) % n[axis];
    }
    const auto value = spectrum[position_of(mode, kept)] / static_cast<double>(volume(n));
    harmonics[m] = sign < 0 ? std::conj(value) : value;
  }
  return harmonics;
}

std::vector<double> real_weights(const Problem& problem, Harmonics harmonics) {
  // On each axis in turn: a exp(i m phi) + b exp(-i m phi) = (a + b) cos + i (a - b) sin.
  const Size rows = Size{problem.side()} * problem.side();
  for (int axis = 0; axis < 3; ++axis) {
    Harmonics turned(harmonics.size());
    for (Size row = 0; row < rows; ++row) {
      const auto* middle = &harmonics[row * problem.side() + problem.order];
      turned[row] = *middle;
      for (Size m = 1; m <= problem.order; ++m) {
        turned[(2 * m - 1) * rows + row] = middle[m] + middle[-m];
        turned[2 * m * rows + row] = std::complex(0.0, 1.0) * (middle[m] - middle[-m]);
      }
    }
    harmonics = std::move(turned);
  }
  std::vector<double> weights(harmonics.size());
  std::ranges::transform(harmonics, weights.begin(), [](auto weight) { return weight.real(); });
  return weights;
}

std::string fftw_release() {
  return fftw_version;
}

}  // namespace fftarena::lattice
