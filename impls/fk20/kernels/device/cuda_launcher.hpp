#pragma once

#include "impls/fk20/kernels/device/cuda_link.hpp"
#include "impls/fk20/kernels/device/device_launcher.hpp"

namespace fftarena::kernels::fk20 {

/// `run` and `run_own` each have a unit, so that they compile side by side.
class CudaLauncher final : public DeviceLauncher {
 public:
  using DeviceLauncher::DeviceLauncher;

  void run(const Kernel& kernel) override;
  void run_own(const DeviceKernel& kernel) override;
  Link* link() override { return &link_; }

 private:
  CudaLink link_{context};
};

}  // namespace fftarena::kernels::fk20
