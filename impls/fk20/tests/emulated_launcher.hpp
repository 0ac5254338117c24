#pragma once

#include "impls/fk20/kernels/device/device_launcher.hpp"
#include "impls/fk20/kernels/host/host_launcher.hpp"

namespace fftarena::kernels::fk20 {

/// Takes two arrays in three for the host's, and makes a copy beside the kernels as late as it may.
class EmulatedLink final : public Link {
 public:
  [[nodiscard]] bool is_on_host(const void* /*array*/) const override {
    return ++questions_ % 3 != 0;
  }
  void copy(const Copy& rows) override;
  void copy_beside(const Copy& rows) override { pending_.push_back(rows); }
  void join() override;

 private:
  mutable int questions_ = 0;
  std::vector<Copy> pending_;
};

/// Makes a device's choices, and runs its kernels on the host.
class EmulatedLauncher final : public DeviceLauncher {
 public:
  using DeviceLauncher::DeviceLauncher;

  void run(const Kernel& kernel) override { host_.run(kernel); }
  void run_own(const DeviceKernel& kernel) override;
  Link* link() override { return &link_; }

  template <class Work>
  [[nodiscard]] bool has_run() const {
    return kinds_.at(DeviceKernel(Work{}).index());
  }

 private:
  HostLauncher host_{context};
  EmulatedLink link_;
  std::array<bool, std::variant_size_v<DeviceKernel>> kinds_{};
};

}  // namespace fftarena::kernels::fk20
