#include <blst.h>

#include <algorithm>

#include <fftarena/fk20/variant.hpp>
#include <fftarena/phases.hpp>

#include "impls/fk20/kernels/lanes/ifma_backend.hpp"
#include "impls/fk20/kernels/lanes/lane_steps.hpp"
#include "impls/fk20/variants/ceilings.hpp"

namespace fftarena::fk20 {

namespace {

/// `work` returns its number of products.
double best_rate(double (*work)()) {
  double best = 0;
  for (int reading = 0; reading < 7; ++reading) {
    double products = 0;
    const Stopwatch watch;
#pragma omp parallel reduction(+ : products)
    products = work();
    best = std::max(best, products / watch.seconds());
  }
  return best;
}

// In both, two independent chains hide the latency of a product.
constexpr int rounds = 50000;

double blst_products() {
  blst_p1 values = *blst_p1_generator();
  const blst_fp factor = values.y;
  for (int i = 0; i < rounds; ++i) {
    blst_fp_mul(&values.x, &values.x, &factor);
    blst_fp_mul(&values.y, &values.y, &factor);
  }
  return 2 * rounds;
}

double ifma_products() {
  using namespace kernels::fk20;
  std::array<LaneNumber, 2> values{};
  for (int i = 0; i < rounds / 2; ++i) {
    const LaneNumber first = IfmaSteps::multiply(values[0], values[0]);
    const LaneNumber second = IfmaSteps::multiply(values[1], values[1]);
    new (&values)
        std::array{IfmaSteps::multiply(first, first), IfmaSteps::multiply(second, second)};
  }
  return 2 * rounds * lane_count;
}

}  // namespace

Numbers host_ceilings() {
  const double in_lanes = kernels::fk20::has_ifma() ? best_rate(ifma_products) : 0;
  return {{product_ceiling, std::max(best_rate(blst_products), in_lanes)}};
}

}  // namespace fftarena::fk20
