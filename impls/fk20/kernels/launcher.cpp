#include "impls/fk20/kernels/launcher.hpp"

namespace fftarena::kernels::fk20 {

std::vector<Jacobian> Launcher::weighted_sums(std::span<const WeightedSum> sums,
                                              Jacobian* scratch) {
  std::vector<Jacobian> totals;
  for (const WeightedSum& sum : sums) {
    Jacobian& total = totals.emplace_back();
    if (sum.count > 0) {
      run(WeighPointsKernel{sum, scratch});
      for (Size count = sum.count; count > 1; count = FoldKernel{scratch, count}.items()) {
        run(FoldKernel{scratch, count});
      }
      context.copy(&total, scratch, sizeof(total));
    }
  }
  return totals;
}

}  // namespace fftarena::kernels::fk20
