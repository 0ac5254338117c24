#include "impls/fk20/kernels/host/host_launcher.hpp"

namespace fftarena::kernels::fk20 {

void HostLauncher::run(const Kernel& kernel) {
  std::visit([&](const auto& work) { for_each(work.items(), work); }, kernel);
}

}  // namespace fftarena::kernels::fk20
