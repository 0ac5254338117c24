#include "impls/fk20/kernels/device/cuda_items.hpp"
#include "impls/fk20/kernels/device/cuda_launcher.hpp"

namespace fftarena::kernels::fk20 {
namespace {

template <class Work>
__global__ void __launch_bounds__(block_threads, 3)
    run_teams(const FFTARENA_GRID_CONSTANT Work work, Size items) {
  const Size item = (Size{blockIdx.x} * block_threads + threadIdx.x) / team_size;
  if (item / warp_teams * warp_teams < items) {
    work(item < items ? item : items - 1);
  }
}

}  // namespace

void CudaLauncher::run_own(const DeviceKernel& kernel) {
  std::visit(
      [&]<class Work>(const Work& work) {
        if constexpr (std::is_base_of_v<InTeams, Work>) {
          launch(run_teams<Work>,
                 {divide_up(team_size * work.items(), block_threads), block_threads},
                 context.stream(), work, work.items());
        } else {
          launch_items(work, context.stream());
        }
      },
      kernel);
  ++launches;
}

}  // namespace fftarena::kernels::fk20
