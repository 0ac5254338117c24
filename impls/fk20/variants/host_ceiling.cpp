#include <blst.h>

#include <algorithm>

#include <fftarena/fk20/variant.hpp>
#include <fftarena/phases.hpp>

#include "impls/fk20/variants/ceilings.hpp"

namespace fftarena::fk20 {

Numbers host_ceilings() {
  constexpr int rounds = 100000;
  double best = 0;
  for (int reading = 0; reading < 7; ++reading) {
    double products = 0;
    const Stopwatch watch;
#pragma omp parallel reduction(+ : products)
    {
      blst_p1 values = *blst_p1_generator();
      const blst_fp factor = values.y;
      // Two independent chains hide the latency of a product.
      for (int i = 0; i < rounds; ++i) {
        blst_fp_mul(&values.x, &values.x, &factor);
        blst_fp_mul(&values.y, &values.y, &factor);
      }
      products = 2 * rounds;
    }
    best = std::max(best, products / watch.seconds());
  }
  return {{product_ceiling, best}};
}

}  // namespace fftarena::fk20
