#pragma once

#include <algorithm>

#include "impls/fk20/kernels/launcher.hpp"

namespace fftarena::kernels::fk20 {

class HostLauncher : public Launcher {
 public:
  using Launcher::Launcher;

  void run(const Kernel& kernel) override;
  [[nodiscard]] Tasks tasks(Size count, Size rows) const override { return {count, rows, rows}; }
  std::vector<Jacobian> weighted_sums(std::span<const WeightedSum> sums, void* scratch) override;

  template <class Work>
  void for_each(Size items, const Work& work) const {
    // The schedule is dynamic since items differ in cost, and in chunks since some cost very
    // little.
    const Size chunk = std::max<Size>(1, items / context.threads() / 32);
#pragma omp parallel for schedule(dynamic, chunk) num_threads(context.threads())
    for (Size item = 0; item < items; ++item) {
      work(item);
    }
  }
};

}  // namespace fftarena::kernels::fk20
