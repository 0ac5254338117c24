#pragma once

#include <functional>

#include <fftarena/cuda.hpp>

#include "impls/lattice/common/cell.hpp"
#include "impls/lattice/common/device/steps.hpp"

namespace fftarena::lattice {

/// What the plans on a device share: their phases' clock, and finishing.
class DevicePlan : public Plan {
 public:
  DevicePlan(const Problem& problem, const Buffers& buffers, Device& device)
      : problem_(problem), buffers_(buffers), device_(device), extremes_(device, extremes_bytes) {}

  Numbers execute_in_phases() override {
    return clock_.time(device_, [&] { execute(); });
  }

  void finish() override { finish_on_device(problem_, buffers_, extremes_, device_); }

 protected:
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Buffers& buffers() const { return buffers_; }
  [[nodiscard]] cudaStream_t stream() const { return cuda::stream_of(device_); }
  [[nodiscard]] void* phase_of(int wave) const {
    return static_cast<std::byte*>(buffers_.phases) + wave * problem_.coarse_bytes();
  }

  template <class Work>
  void in_phase(const char* name, const Work& work) {
    clock_.on_stream(name, stream(), work);
  }

 private:
  const Problem& problem_;
  Buffers buffers_;
  Device& device_;
  DeviceMemory extremes_;
  cuda::PhaseClock clock_;
};

/// For the methods that find the three phases first.
class ThreePhasePlan : public DevicePlan {
 public:
  ThreePhasePlan(const Problem& problem, const Buffers& buffers, Device& device)
      : DevicePlan(problem, buffers, device), sum_(problem, buffers, device) {}

  void set_cell(std::span<const double> samples) override {
    sum_.set_weights(real_weights(problem(), cell_harmonics(problem(), samples)));
  }

  void execute() override {
    find_phases();
    in_phase(phase::sum, [&] { sum_.run(); });
  }

 private:
  virtual void find_phases() = 0;

  FusedSum sum_;
};

/// A variant on a device, but for the back end's name.
struct Method {
  VariantInfo info;
  /// Besides the problem's own arrays.
  std::function<Size(const Problem&)> work_bytes;
  std::function<std::unique_ptr<Plan>(const Problem&, const Buffers&, const VariantContext&)> plan;
  std::function<Refusal(const Problem&, const Settings&)> refusal;
};

Method cg_per_harmonic_method();
Method cg_method();
Method pcg_dct_method();
Method direct_method();

}  // namespace fftarena::lattice
