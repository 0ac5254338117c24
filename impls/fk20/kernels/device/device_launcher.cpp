#include "impls/fk20/kernels/device/device_launcher.hpp"

#include <algorithm>

namespace fftarena::kernels::fk20 {
namespace {

TeamLayer in_teams(const auto& kernel) {
  return {{}, kernel.tasks.count, kernel.tasks.rows, kernel.slots};
}

}  // namespace

void DeviceLauncher::run_layers(std::span<const Kernel> layers) {
  Size warps = 0;
  for (const Kernel& layer : layers) {
    if (const auto* products = std::get_if<ProductKernel>(&layer)) {
      warps = std::max(warps, in_teams(*products).items() / warp_teams);
    }
  }
  // Teams make more products than single threads do, so they lose once the card is full.
  if (warps > 10 * schedulers) {
    Launcher::run_layers(layers);
    return;
  }
  for (const Kernel& layer : layers) {
    if (const auto* sums = std::get_if<SumKernel>(&layer)) {
      run_own(TeamSumKernel{in_teams(*sums), sums->sums, sums->summands});
    } else {
      const auto& products = std::get<ProductKernel>(layer);
      run_own(TeamProductKernel{in_teams(products), products.products});
    }
  }
}

std::vector<Jacobian> DeviceLauncher::weighted_sums(std::span<const WeightedSum> sums,
                                                    void* scratch) {
  auto* products = static_cast<Homogeneous*>(scratch);
  std::vector<Jacobian> totals;
  for (const WeightedSum& sum : sums) {
    Homogeneous total{};
    if (sum.count > 0) {
      run_own(WeighPointsKernel{{}, sum, products});
      for (Size count = sum.count; count > 1; count = divide_up(count, 8)) {
        run_own(FoldKernel{{}, products, count, divide_up(count, 8)});
      }
      context.copy(&total, products, sizeof(total));
    }
    totals.push_back(total.jacobian());
  }
  return totals;
}

}  // namespace fftarena::kernels::fk20
