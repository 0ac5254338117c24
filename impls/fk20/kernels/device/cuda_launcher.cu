#include "impls/fk20/kernels/device/cuda_items.hpp"
#include "impls/fk20/kernels/device/cuda_launcher.hpp"

namespace fftarena::kernels::fk20 {

void CudaLauncher::run(const Kernel& kernel) {
  std::visit([&](const auto& work) { launch_items(work, context.stream()); }, kernel);
  ++launches;
}

std::unique_ptr<Launcher> make_cuda_launcher(Context& context) {
  return std::make_unique<CudaLauncher>(context, cuda::attribute(cudaDevAttrMultiProcessorCount));
}

}  // namespace fftarena::kernels::fk20
