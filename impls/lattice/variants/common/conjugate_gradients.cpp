#include "impls/lattice/variants/common/conjugate_gradients.hpp"

#include <fmt/format.h>

#include <fftarena/lattice/problem.hpp>

#include "impls/lattice/kernels/plan.hpp"
#include "impls/lattice/kernels/ring.hpp"

namespace fftarena::lattice_baselines {
namespace {

Goal choose_goal(const Problem& problem, const Settings& settings) {
  const auto nodes = static_cast<double>(problem.coarse_count());
  if (const double residual = settings.fraction("residual", 0); residual > 0) {
    return {nodes, residual * residual, 0, 0, 0};
  }
  // The error is at most |r| over A's smallest positive eigenvalue, and this is a lower bound on
  // that.
  double eigenvalue = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    eigenvalue = std::min(eigenvalue, ring_eigenvalue(problem, axis, 1));
  }
  const bool is_single = problem.precision == Precision::f32;
  const double bound = eigenvalue * (is_single ? 1e-6 : 1e-12);
  // In f64, the field's limit does not grow with the phases.
  const double max_phase = is_single ? HUGE_VAL : 30;
  return {nodes, 0, bound * bound, lattice::min_phase * lattice::min_phase * nodes,
          max_phase * max_phase * nodes};
}

/// Several times the iterations that a solve needs, which grow as the root of the condition number.
Size enough_iterations(const Problem& problem, bool is_preconditioned) {
  const double steps = is_preconditioned ? 0 : problem.max_extent() / problem.min_spacing();
  return 200 + static_cast<Size>(40 * steps);
}

}  // namespace

ConjugateGradients::ConjugateGradients(const Problem& problem, const VariantContext& context,
                                       int round, std::unique_ptr<Preconditioner> preconditioner)
    : device_(*context.device),
      round_(round),
      preconditioner_(std::move(preconditioner)),
      max_iterations_(context.settings.number(
          "iterations", enough_iterations(problem, preconditioner_ != nullptr))),
      vectors_(device_, vector_bytes(problem)),
      history_(device_, sizeof(History)),
      fetched_history_(sizeof(History), &device_),
      iteration_{problem, cuda::stream_of(device_), choose_goal(problem, context.settings),
                 reinterpret_cast<History*>(history_.data()), vectors_.data()} {}

std::vector<Setting> ConjugateGradients::settings() {
  return {{.name = "iterations",
           .default_value = "auto",
           .description = "The most for one solve, which fails if it has not converged by then",
           .choices = {"auto"},
           .maximum = gibibyte},
          {.name = "residual",
           .default_value = "auto",
           .description = "The |r| / |b| at which it stops; auto bounds the phase's error instead",
           .choices = {"auto"},
           .takes_fractions = true}};
}

Refusal ConjugateGradients::refusal(const Problem& problem) {
  constexpr double max_slenderness = 8;
  if (problem.precision == Precision::f64 || problem.slenderness() <= max_slenderness) {
    return std::nullopt;
  }
  return fmt::format(
      "the grid's slenderness is {:.3g}, and beyond {} iterations in f32 miss the limits",
      problem.slenderness(), max_slenderness);
}

void ConjugateGradients::reset_counts() {
  solves_ = 0;
  iterations_ = 0;
  longest_.clear();
}

std::vector<double> ConjugateGradients::iterate() {
  auto& history = *reinterpret_cast<History*>(fetched_history_.data());
  const Goal& goal = iteration_.goal;
  std::vector<double> residuals;
  for (Size queued = 0;;) {
    for (const Size end = std::min(queued + round_, max_iterations_); queued < end; ++queued) {
      iteration_.advance(queued,
                         preconditioner_ ? preconditioner_->apply(vectors_.data()) : nullptr);
    }
    device_.download(&history, history_.at(0), sizeof history);
    device_.synchronize();
    while (std::ssize(residuals) <= queued) {
      const Sums& sums = history.before(std::ssize(residuals));
      const double square = goal.square_residual(sums);
      residuals.push_back(square <= 0 ? 0 : std::sqrt(square / history.first.rr));
      if (goal.is_met(sums, history.first)) {
        return residuals;
      }
    }
    if (!std::isfinite(residuals.back())) {
      throw std::runtime_error(fmt::format(
          "a solve did not converge: by iteration {}, its numbers had left the range of {}", queued,
          to_string(iteration_.problem.precision)));
    }
    if (queued == max_iterations_) {
      throw std::runtime_error(
          fmt::format("a solve did not converge: after {} iterations, |r| / |b| is {:.2g}", queued,
                      residuals.back()));
    }
  }
}

void ConjugateGradients::solve(kernels::Context& context, const void* waves, Node harmonic,
                               void* solution) {
  context.in_phase(phase::right_sides, [&] { iteration_.start(waves, harmonic); });
  std::vector<double> residuals;
  context.in_phase(phase::solve, [&] {
    residuals = iterate();
    iteration_.copy_solution(solution);
  });
  ++solves_;
  iterations_ += std::ssize(residuals) - 1;
  if (residuals.size() > longest_.size()) {
    longest_ = std::move(residuals);
  }
}

Numbers ConjugateGradients::metrics() const {
  return {{"solves", static_cast<double>(solves_)},
          {"iterations", static_cast<double>(std::ssize(longest_) - 1)},
          {"total_iterations", static_cast<double>(iterations_)}};
}

}  // namespace fftarena::lattice_baselines
