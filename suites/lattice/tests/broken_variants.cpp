// Plain conjugate gradients in f64 with the host's sum and finishing, and ways to get them wrong.

#include <utility>
#include <valarray>

#include <fftarena/lattice/variant.hpp>
#include <fftarena/module.hpp>

#include "impls/lattice/kernels/host/field.hpp"
#include "impls/lattice/kernels/nodes.hpp"
#include "reference/lattice/gratings.hpp"

namespace fftarena::lattice {
namespace {

using kernels::lattice::Node, kernels::lattice::node_at, kernels::lattice::position_of,
    kernels::lattice::volume;
using Vector = std::valarray<double>;
using Harmonics = std::vector<std::complex<double>>;

/// What `cell_weights` would give for a cell with these harmonics.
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

class BrokenPlan final : public Plan {
 public:
  BrokenPlan(std::string fault, const Problem& problem, const Buffers& buffers)
      : fault_(std::move(fault)), problem_(problem), buffers_(buffers) {
    if (is("nx-for-ny")) {
      std::swap(problem_.grid[1], problem_.grid[2]);
    }
    if (is("unit-spacing")) {
      problem_.spacing = {1, 1, 1};
    }
    if (is("range-reversed")) {
      std::swap(problem_.range[0], problem_.range[1]);
    }
    problem_.iso += is("iso-shifted") ? 1e-3 : 0;
    n_ = kernels::lattice::extents(problem_.grid);
  }

  void set_cell(std::span<const double> samples) override {
    if (is("stale-cell") && !weights_.empty()) {
      return;
    }
    Harmonics harmonics = reference::lattice::cell_harmonics({samples.begin(), samples.end()},
                                                             problem_.cell, problem_.order)
                              .coefficients;
    if (is("missing-harmonic")) {
      harmonics.back() = 0;
    }
    if (is("wrong-sign")) {
      std::ranges::reverse(harmonics);
    }
    weights_ = real_weights(problem_, harmonics);
    early_waves_.assign(waves(), waves() + 9 * volume(n_));
  }

  void execute() override {
    for (int wave = 0; wave < 3; ++wave) {
      std::ranges::copy(solve(wave), static_cast<double*>(buffers_.phases) + wave * volume(n_));
    }
    if (!is("sums-when-finishing")) {
      sum();
    }
    if (is("nan")) {
      field()[5] = NAN;
    }
    if (is("overrun")) {
      field()[problem_.fine_count()] = 0;
    }
    if (is("changes-waves")) {
      const_cast<double*>(waves())[2] += 1;
    }
  }

  void finish() override {
    if (is("sums-when-finishing")) {
      sum();
    }
    finish_on_host(kernel_problem(), field(),
                   {sizeof(fftarena_lattice_finishing),
                    buffers_.normalised,
                    buffers_.ranged,
                    buffers_.bordered,
                    buffers_.filled,
                    buffers_.mask,
                    buffers_.fill,
                    {problem_.range[0], problem_.range[1]},
                    problem_.iso,
                    wall});
    const Size last = problem_.fine_count() - 1;
    if (is("open-face")) {
      static_cast<double*>(buffers_.bordered)[last] =
          static_cast<double*>(buffers_.normalised)[last];
    }
    if (is("no-fill")) {
      std::copy_n(field(), last + 1, static_cast<double*>(buffers_.filled));
    }
    if (is("solid-face")) {
      buffers_.mask[last] = 1;
    }
    if (is("mask-overrun")) {
      buffers_.mask[last + 1] = 0;
    }
  }

 private:
  [[nodiscard]] bool is(const char* fault) const { return fault_ == fault; }
  [[nodiscard]] const double* waves() const { return static_cast<const double*>(buffers_.waves); }
  [[nodiscard]] double* field() const { return static_cast<double*>(buffers_.field); }

  [[nodiscard]] kernels::lattice::Problem kernel_problem() const {
    return {problem_.precision, problem_.grid, problem_.spacing, problem_.order, problem_.upsample};
  }

  void sum() const { sum_on_host(kernel_problem(), weights_, {waves(), buffers_.phases, field()}); }

  /// The sum of D_a' g_a, with an element of g_a from `g(axis, node, from, to, weight)`.
  template <class Element>
  [[nodiscard]] Vector adjoint(const Element& g) const {
    Vector result(volume(n_));
    for (Size i = 0; i < 3 * volume(n_); ++i) {
      const auto axis = static_cast<int>(i % 3);
      Node from = node_at(i / 3, n_);
      Node to = from;
      from[axis] = std::max(from[axis] - 1, 0);
      to[axis] = std::min(to[axis] + 1, n_[axis] - 1);
      const int steps = is("wrong-end-rows") ? 2 : to[axis] - from[axis];
      const double weight = 1 / (steps * problem_.spacing[axis]);
      const double term =
          weight * g(axis, i / 3, position_of(from, n_), position_of(to, n_), weight);
      result[position_of(to, n_)] += term;
      result[position_of(from, n_)] -= term;
    }
    return result;
  }

  [[nodiscard]] Vector solve(int wave) const {
    const Size period = is("one-plane") ? Size{n_[1]} * n_[2] : volume(n_);
    const double* all = is("waves-with-the-cell") ? early_waves_.data() : waves();
    Vector r = adjoint([&](int axis, Size node, Size, Size, double) {
      return all[(3 * wave + 2 - axis) * volume(n_) + node % period];
    });
    Vector x(r.size());
    Vector p = r;
    double rr = (r * r).sum();
    for (const double goal = rr * (is("stops-early") ? 1e-16 : 1e-28); rr > goal;) {
      const Vector ap = adjoint(
          [&](int, Size, Size from, Size to, double weight) { return weight * (p[to] - p[from]); });
      const double alpha = rr / (p * ap).sum();
      x += alpha * p;
      r -= alpha * ap;
      const double last = std::exchange(rr, (r * r).sum());
      p = r + rr / last * p;
    }
    return x - (is("pinned-corner") ? x[0] : 0);
  }

  std::string fault_;
  Problem problem_;
  Buffers buffers_;
  Node n_ = {};
  std::vector<double> weights_;
  std::vector<double> early_waves_;
};

class BrokenVariant final : public Variant {
 public:
  explicit BrokenVariant(std::string fault) : fault_(std::move(fault)) {}

  [[nodiscard]] VariantInfo info() const override { return {"broken-" + fault_}; }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return problem.precision == Precision::f64 ? Refusal() : "it has f64 only";
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& /*context*/) const override {
    return std::make_unique<BrokenPlan>(fault_, problem, buffers);
  }

 private:
  std::string fault_;
};

}  // namespace
}  // namespace fftarena::lattice

FFTARENA_MODULE(registry) {
  for (const char* fault : {"nothing",
                            "nx-for-ny",
                            "wrong-end-rows",
                            "stops-early",
                            "missing-harmonic",
                            "unit-spacing",
                            "pinned-corner",
                            "wrong-sign",
                            "one-plane",
                            "stale-cell",
                            "waves-with-the-cell",
                            "sums-when-finishing",
                            "nan",
                            "overrun",
                            "changes-waves",
                            "range-reversed",
                            "iso-shifted",
                            "open-face",
                            "no-fill",
                            "solid-face",
                            "mask-overrun"}) {
    registry.add(std::make_shared<fftarena::lattice::BrokenVariant>(fault));
  }
}
