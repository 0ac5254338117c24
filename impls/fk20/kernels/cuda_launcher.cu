#include "impls/fk20/kernels/cuda_items.hpp"
#include "impls/fk20/kernels/launcher.hpp"

namespace fftarena::kernels::fk20 {
namespace {

class CudaLauncher final : public Launcher {
 public:
  using Launcher::Launcher;

  void run(const Kernel& kernel) override {
    std::visit([&](const auto& work) { launch_items(work, context.stream()); }, kernel);
    ++launches;
  }

  [[nodiscard]] Tasks tasks(Size count, Size rows) const override {
    return device_tasks(count, rows);
  }
};

}  // namespace

std::unique_ptr<Launcher> make_cuda_launcher(Context& context) {
  return std::make_unique<CudaLauncher>(context);
}

}  // namespace fftarena::kernels::fk20
