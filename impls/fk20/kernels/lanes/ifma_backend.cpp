#include "impls/fk20/kernels/lanes/ifma_backend.hpp"

#include "impls/fk20/kernels/lanes/lane_launcher.hpp"
#include "impls/fk20/kernels/lanes/lane_sums.hpp"

namespace fftarena::kernels::fk20 {

std::unique_ptr<Launcher> make_ifma_launcher(Context& context) {
  return std::make_unique<LaneLauncher<IfmaSteps>>(context);
}

std::unique_ptr<FixedSums> make_ifma_sums(Launcher& launcher, const Problem& problem,
                                          const Windows& windows, const Jacobian* points) {
  return make_lane_sums<IfmaSteps>(launcher, problem, windows, points);
}

}  // namespace fftarena::kernels::fk20
