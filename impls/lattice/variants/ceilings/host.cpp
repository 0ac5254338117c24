#include "impls/lattice/variants/ceilings/ceilings.hpp"

#include <fftarena/phases.hpp>

#include "impls/lattice/kernels/host/vectors.hpp"
#include "impls/lattice/variants/ceilings/chains.hpp"

namespace fftarena::lattice {
namespace {

using kernels::lattice::Vectors;

/// Returns how many multiply-adds it did.
template <class Real>
FFTARENA_FOR_EACH_PROCESSOR double run_on_one_thread() {
  using Vector = typename Vectors<Real>::Type;
  constexpr int rounds = 1000000;
  volatile Vector kept = Vector{} + Real{0.5};
  kept = run_chains<Vector>(kept, rounds);
  return 1.0 * rounds * chain_count * Vectors<Real>::lanes;
}

template <class Real>
double multiply_add_rate() {
  double best = 0;
  for (int reading = 0; reading < 7; ++reading) {
    double done = 0;
    const Stopwatch watch;
#pragma omp parallel reduction(+ : done)
    done = run_on_one_thread<Real>();
    best = std::max(best, done / watch.seconds());
  }
  return best;
}

}  // namespace

Numbers host_ceilings() {
  return {{multiply_add_ceiling(Precision::f32), multiply_add_rate<float>()},
          {multiply_add_ceiling(Precision::f64), multiply_add_rate<double>()}};
}

}  // namespace fftarena::lattice
