#pragma once

#include "impls/fk20/kernels/device/affine_sum_kernels.hpp"
#include "impls/fk20/kernels/launcher.hpp"

namespace fftarena::kernels::fk20 {

/// The kernels that the host backend has no use for.
using DeviceKernel =
    std::variant<TeamSumKernel, TeamProductKernel, WeighPointsKernel, FoldKernel, DigitsKernel,
                 PartSumKernel, TeamJoinKernel, AffineSumKernel, AffineJoinKernel>;

/// Chooses a device's kernels by how far the work fills it. The tests derive from it too.
class DeviceLauncher : public Launcher {
 public:
  DeviceLauncher(Context& given, Size sm_count) : Launcher(given), schedulers(4 * sm_count) {}

  virtual void run_own(const DeviceKernel& kernel) = 0;

  [[nodiscard]] Tasks tasks(Size count, Size rows) const final { return device_tasks(count, rows); }
  void run_layers(std::span<const Kernel> layers) final;
  /// `scratch` needs a place for each point of the longest sum.
  std::vector<Jacobian> weighted_sums(std::span<const WeightedSum> sums, void* scratch) final;

  /// Of warps, on all SMs.
  const Size schedulers;
};

std::unique_ptr<Launcher> make_cuda_launcher(Context& context);

}  // namespace fftarena::kernels::fk20
