// Conjugate gradients on the normal equations D'D phi = D'K. The answer depends on D alone, which
// is written once, row by row. The cosine transform is only a preconditioner.

#include "reference/lattice/phase.hpp"

#include <fftw3.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <stdexcept>

namespace fftarena::reference::lattice {
namespace {

/// Calls `visit(node, from, to, weight)` for each row of D along an axis, which is
/// (D f)[node] = weight (f[to] - f[from]). Threads take whole lines.
template <class Visit>
void for_each_row(const Grid& grid, int axis, const Visit& visit) {
  const Lengths& n = grid.lengths;
  const Lengths strides{n[1] * n[2], n[2], 1};
  const int outer = axis == 0 ? 1 : 0;
#pragma omp parallel for if (node_count(n) > parallel_threshold)
  for (Size slab = 0; slab < n[outer]; ++slab) {
    Lengths at{};
    at[outer] = slab;
    for (at[1 - outer] = 0; at[1 - outer] < n[1 - outer]; ++at[1 - outer]) {
      for (at[2] = 0; at[2] < n[2]; ++at[2]) {
        const Size node = at[0] * strides[0] + at[1] * strides[1] + at[2];
        const int back = at[axis] > 0 ? 1 : 0;
        const int ahead = at[axis] < n[axis] - 1 ? 1 : 0;
        visit(node, node - back * strides[axis], node + ahead * strides[axis],
              1 / ((back + ahead) * grid.spacing[axis]));
      }
    }
  }
}

template <class Step>
void for_each_node(const Field& field, const Step& step) {
#pragma omp parallel for if (std::ssize(field) > parallel_threshold)
  for (Size node = 0; node < std::ssize(field); ++node) {
    step(node);
  }
}

double dot(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum) if (std::ssize(a) > parallel_threshold)
  for (Size node = 0; node < std::ssize(a); ++node) {
    sum += a[node] * b[node];
  }
  return sum;
}

/// Sets `result` to the sum over the axes of D_a' g_a. `g(axis, node, from, to, weight)` is an
/// element of g_a.
template <class Element>
void apply_adjoint(const Grid& grid, Field& result, const Element& g) {
  for_each_node(result, [&](Size node) { result[node] = 0; });
  for (int axis = 0; axis < 3; ++axis) {
    for_each_row(grid, axis, [&](Size node, Size from, Size to, double weight) {
      const double term = weight * g(axis, node, from, to, weight);
      result[to] += term;
      result[from] -= term;
    });
  }
}

/// Solves with the matrix that the DCT-II makes diagonal, and that is within a factor 4 of D'D.
class Preconditioner {
 public:
  Preconditioner(const Grid& grid, Field& values)
      : values_(values), forward_(plan(grid, FFTW_REDFT10)), backward_(plan(grid, FFTW_REDFT01)) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto n = static_cast<double>(grid.lengths[axis]);
      for (int k = 0; k < grid.lengths[axis]; ++k) {
        const double root = std::sin(std::numbers::pi * k / n) / grid.spacing[axis];
        eigenvalues_[axis].push_back(root * root);
      }
    }
  }

  /// The result goes into the constructor's `values`.
  void solve(const Field& right_side) const {
    for_each_node(values_, [&](Size node) { values_[node] = right_side[node]; });
    fftw_execute(forward_.get());
    const Size ny = std::ssize(eigenvalues_[1]);
    const Size nx = std::ssize(eigenvalues_[2]);
    const double scale = 8 * static_cast<double>(values_.size());
    for_each_node(values_, [&](Size node) {
      const double eigenvalue = eigenvalues_[0][node / nx / ny] + eigenvalues_[1][node / nx % ny] +
                                eigenvalues_[2][node % nx];
      values_[node] = node == 0 ? 0 : values_[node] / (scale * eigenvalue);
    });
    fftw_execute(backward_.get());
  }

 private:
  using Plan = std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)>;

  [[nodiscard]] Plan plan(const Grid& grid, fftw_r2r_kind kind) const {
    if (fftw_init_threads() != 0) {
      fftw_plan_with_nthreads(std::ssize(values_) > parallel_threshold ? omp_get_max_threads() : 1);
    }
    const auto length = [&](int axis) { return static_cast<int>(grid.lengths[axis]); };
    Plan made(fftw_plan_r2r_3d(length(0), length(1), length(2), values_.data(), values_.data(),
                               kind, kind, kind, FFTW_ESTIMATE),
              fftw_destroy_plan);
    if (!made) {
      throw std::runtime_error("FFTW has no plan for the reference's cosine transform");
    }
    return made;
  }

  Field& values_;
  Plan forward_;
  Plan backward_;
  std::array<Field, 3> eigenvalues_;
};

Field solve(const Grid& grid, const Wave& wave, double tolerance) {
  // Each iteration divides the error by 3 or more.
  constexpr int max_iterations = 80;
  Field phi(node_count(grid.lengths));
  Field residual(phi.size());
  Field correction(phi.size());
  Field direction(phi.size());
  Field product(phi.size());
  const Preconditioner preconditioner(grid, correction);
  apply_adjoint(grid, residual,
                [&](int axis, Size node, Size, Size, double) { return wave[axis][node]; });
  double last_energy = 1;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    // The correction estimates the error in phi, within a factor of 4.
    preconditioner.solve(residual);
    const double energy = dot(residual, correction);
    if (energy <= 0 || dot(correction, correction) <= tolerance * tolerance * dot(phi, phi)) {
      return phi;
    }
    const double beta = iteration == 0 ? 0 : energy / last_energy;
    last_energy = energy;
    for_each_node(phi, [&](Size i) { direction[i] = correction[i] + beta * direction[i]; });
    apply_adjoint(grid, product, [&](int, Size, Size from, Size to, double weight) {
      return weight * (direction[to] - direction[from]);
    });
    const double alpha = energy / dot(direction, product);
    for_each_node(phi, [&](Size i) {
      phi[i] += alpha * direction[i];
      residual[i] -= alpha * product[i];
    });
  }
  throw std::runtime_error("the reference's phase did not converge");
}

}  // namespace

Phase least_squares_phase(const Grid& grid, const Wave& wave, double tolerance) {
  Phase phase{solve(grid, wave, tolerance)};
  Field misfit(phase.values.size());
  for (int axis = 0; axis < 3; ++axis) {
    for_each_row(grid, axis, [&](Size node, Size from, Size to, double weight) {
      misfit[node] = weight * (phase.values[to] - phase.values[from]) - wave[axis][node];
    });
    phase.misfit += dot(misfit, misfit);
    phase.wave += dot(wave[axis], wave[axis]);
  }
  return phase;
}

std::string fftw_release() {
  return fftw_version;
}

}  // namespace fftarena::reference::lattice
