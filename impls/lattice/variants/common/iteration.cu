#include <fftarena/reduce.hpp>

#include "impls/lattice/kernels/ring.hpp"
#include "impls/lattice/variants/common/iteration.hpp"

namespace fftarena::lattice_baselines {
namespace {

/// Steps are summed apart for this many iterations, and then added to x. Rounding x itself in each
/// of a thousand iterations would exceed the error limits of f32.
constexpr int gathered_steps = 32;

/// The coarse grid's positions fit an int.
template <class Real>
struct State {
  explicit State(const Iteration& iteration, Size iteration_number = 0,
                 const void* preconditioned = nullptr)
      : n(extents(iteration.problem.grid)),
        count(static_cast<int>(volume(n))),
        goal(iteration.goal),
        history(iteration.history),
        number(iteration_number),
        r(static_cast<Real*>(iteration.vectors)),
        x(r + count),
        p(x + count),
        ap(p + count),
        steps(ap + count),
        z(static_cast<const Real*>(preconditioned)) {
    for (int axis = 0; axis < 3; ++axis) {
      weights[axis] = static_cast<Real>(axis_weight(iteration.problem, axis));
    }
  }

  [[nodiscard]] __device__ Sums& now() const { return history->before(number); }
  [[nodiscard]] __device__ bool has_converged() const { return goal.is_met(now(), history->first); }
  [[nodiscard]] __device__ Real mean_residual() const {
    return static_cast<Real>(now().r / goal.nodes);
  }
  [[nodiscard]] __device__ double rz(const Sums& sums) const {
    return z != nullptr ? sums.rz : goal.square_residual(sums);
  }

  template <class Visit>
  __device__ void for_each(const Visit& visit) const {
    for (int i = static_cast<int>(item_number()); i < count; i += item_stride()) {
      visit(i);
    }
  }

  Node n;
  int count;
  Array<Real, 3> weights = {};
  Goal goal;
  History* history;
  Size number;
  Real* r;
  Real* x;
  Real* p;
  Real* ap;
  Real* steps;
  const Real* z;
};

/// Adds every thread's `terms` to the global `sums`.
template <int Count>
__device__ void add_up(const Array<double, Count>& terms, const Array<double*, Count>& sums) {
  using Terms = Array<double, Count>;
  const auto add = [](Terms a, const Terms& b) {
    FFTARENA_UNROLL
    for (int i = 0; i < Count; ++i) {
      a[i] += b[i];
    }
    return a;
  };
  reduce_block(terms, add, [&](const Terms& all) {
    FFTARENA_UNROLL
    for (int i = 0; i < Count; ++i) {
      atomicAdd(sums[i], all[i]);
    }
  });
}

__device__ Node node_of(Node places, Node n) {
  return {{ring_node(places[0], n[0]), ring_node(places[1], n[1]), ring_node(places[2], n[2])}};
}

template <class Real>
__global__ void start_kernel(State<Real> s, RightSides<Real> right_sides, Node harmonic) {
  double sum = 0;
  double square = 0;
  s.for_each([&](int i) {
    Real b = 0;
    FFTARENA_UNROLL
    for (int wave = 0; wave < 3; ++wave) {
      if (const int multiple = harmonic[2 - wave]; multiple != 0) {
        b += static_cast<Real>(multiple) * right_sides.at(wave, node_of(node_at(i, s.n), s.n));
      }
    }
    s.r[i] = b;
    s.x[i] = 0;
    s.steps[i] = 0;
    s.p[i] = 0;
    sum += b;
    square += static_cast<double>(b) * b;
  });
  add_up<3>({{sum, square, square}}, {{&s.now().r, &s.now().rr, &s.history->first.rr}});
}

template <class Real>
__global__ void rz_kernel(State<Real> s) {
  double rz = 0;
  s.for_each([&](int i) { rz += static_cast<double>(s.r[i]) * s.z[i]; });
  add_up<1>({{rz}}, {{&s.now().rz}});
}

template <class Real>
__global__ void direction_kernel(State<Real> s) {
  if (s.has_converged()) {
    return;
  }
  const auto beta =
      static_cast<Real>(s.number == 0 ? 0 : s.rz(s.now()) / s.rz(s.history->before(s.number - 1)));
  const Real* z = s.z != nullptr ? s.z : s.r;
  const Real mean = s.z != nullptr ? 0 : s.mean_residual();
  s.for_each([&](int i) { s.p[i] = (z[i] - mean) + beta * s.p[i]; });
}

template <class Real>
__global__ void stencil_kernel(State<Real> s) {
  if (s.has_converged()) {
    return;
  }
  const Node strides{{s.n[1] * s.n[2], s.n[2], 1}};
  double pap = 0;
  s.for_each([&](int i) {
    const Node places = node_at(i, s.n);
    const Real own = s.p[i];
    Real sum = 0;
    FFTARENA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int n = s.n[axis];
      const int place = places[axis];
      const int last = place > 0 ? place - 1 : n - 1;
      const int next = place < n - 1 ? place + 1 : 0;
      sum += s.weights[axis] *
             (link_weight(last, n) * (own - s.p[i + (last - place) * strides[axis]]) +
              link_weight(place, n) * (own - s.p[i + (next - place) * strides[axis]]));
    }
    s.ap[i] = sum;
    pap += static_cast<double>(own) * sum;
  });
  add_up<1>({{pap}}, {{&s.now().pap}});
}

template <class Real>
__global__ void update_kernel(State<Real> s) {
  if (item_number() == 0) {
    s.history->before(s.number + 2) = {};
  }
  if (s.has_converged()) {
    return;
  }
  const auto alpha = static_cast<Real>(s.rz(s.now()) / s.now().pap);
  const Real mean = s.mean_residual();
  const bool joins = s.number % gathered_steps == gathered_steps - 1;
  // |x| is measured when the steps are added to x, and kept until the next time. Before the first
  // time, the steps are all of x.
  const bool is_measured = joins || s.number < gathered_steps;
  Array<double, 3> terms{{0, 0, !is_measured && item_number() == 0 ? s.now().xx : 0}};
  s.for_each([&](int i) {
    const Real r = (s.r[i] - mean) - alpha * s.ap[i];
    Real x = s.steps[i] + alpha * s.p[i];
    s.r[i] = r;
    s.steps[i] = joins ? 0 : x;
    if (joins) {
      x = s.x[i] += x;
    }
    terms[0] += r;
    terms[1] += static_cast<double>(r) * r;
    terms[2] += is_measured ? static_cast<double>(x) * x : 0;
  });
  Sums& next = s.history->before(s.number + 1);
  add_up<3>(terms, {{&next.r, &next.rr, &next.xx}});
}

template <class Real>
__global__ void copy_kernel(State<Real> s, Real* to) {
  s.for_each(
      [&](int i) { to[position_of(node_of(node_at(i, s.n), s.n), s.n)] = s.x[i] + s.steps[i]; });
}

}  // namespace

void Iteration::start(const void* waves, Node harmonic) const {
  cuda::fill_with_zeros(history, sizeof(History), stream);
  with_real_type(problem.precision, [&]<class Real>(Real) {
    launch(start_kernel<Real>, threads_for_all(problem.coarse_count()), stream, State<Real>(*this),
           RightSides<Real>(problem, waves), harmonic);
  });
}

void Iteration::advance(Size number, const void* z) const {
  with_real_type(problem.precision, [&]<class Real>(Real) {
    const State<Real> state(*this, number, z);
    const Geometry geometry = threads_for_all(problem.coarse_count());
    if (z != nullptr) {
      launch(rz_kernel<Real>, geometry, stream, state);
    }
    for (const auto kernel : {direction_kernel<Real>, stencil_kernel<Real>, update_kernel<Real>}) {
      launch(kernel, geometry, stream, state);
    }
  });
}

void Iteration::copy_solution(void* to) const {
  with_real_type(problem.precision, [&]<class Real>(Real) {
    launch(copy_kernel<Real>, threads_for_all(problem.coarse_count()), stream, State<Real>(*this),
           static_cast<Real*>(to));
  });
}

}  // namespace fftarena::lattice_baselines
