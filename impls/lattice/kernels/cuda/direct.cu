// The direct solve on a GPU. One kernel computes and folds the right sides, six matrix products
// solve for all three phases, and one kernel unfolds them.

#include <fftarena/runtime/launch.hpp>

#include "impls/lattice/kernels/cuda/multiply.hpp"
#include "impls/lattice/kernels/cuda/plan.hpp"

namespace fftarena::kernels::lattice {
namespace {

/// There is a thread for each wave and each node of a part.
template <class Real, class Given, bool Unfolds>
__global__ void folding_kernel(const FFTARENA_GRID_CONSTANT Folding<Real, Given> folding,
                               int* is_invalid) {
  Node node = node_at(item_number(), folding.sides);
  const int wave = node[0] / folding.sides[0];
  node[0] %= folding.sides[0];
  if (wave >= 3) {
    return;
  }
  if constexpr (Unfolds) {
    folding.unfold(wave, node);
    if ((node[0] | node[1] | node[2]) == 0 && !folding.is_finite(wave)) {
      *is_invalid = 1;
    }
  } else {
    folding.fold(wave, node);
  }
}

template <class Real, class Given>
class DirectPlan final : public FusedSumPlan {
 public:
  using FusedSumPlan::FusedSumPlan;

  void check_data() override {
    int is_invalid = 0;
    context().copy(&is_invalid, is_invalid_.data(), sizeof(int));
    if (is_invalid != 0) {
      const int zero = 0;
      context().copy(is_invalid_.data(), &zero, sizeof(int));
      throw UsageError(invalid_waves);
    }
  }

 private:
  void find_phases(const Arrays& arrays) override {
    const Folding<Real, Given> folding = solve_.folding(arrays);
    const auto run = [&](auto* kernel) {
      launch(kernel, thread_for_each(3 * volume(folding.sides)), context().stream(), folding,
             is_invalid_.data<int>());
    };
    context().in_phase(phase::right_sides, [&] { run(folding_kernel<Real, Given, false>); });
    context().in_phase(phase::solve, [&] {
      for (int i = 0; i < product_count; ++i) {
        multiply(solve_.product(i), context().stream());
      }
      run(folding_kernel<Real, Given, true>);
    });
  }

  DirectSolve<Real, Given> solve_{context(), problem()};
  Buffer is_invalid_ = Buffer::copy_of(context(), std::vector<int>{0});
};

}  // namespace

std::unique_ptr<Plan> make_cuda_plan(Context& context, const Problem& problem) {
  return with_solve_types(problem,
                          [&]<class Real, class Given>(Real, Given) -> std::unique_ptr<Plan> {
                            return std::make_unique<DirectPlan<Real, Given>>(context, problem);
                          });
}

}  // namespace fftarena::kernels::lattice
