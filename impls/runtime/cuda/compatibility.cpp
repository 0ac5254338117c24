#include <fftarena/runtime/compatibility.hpp>

#include <fmt/format.h>

namespace fftarena::cuda {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::optional<std::string> driver_mismatch(int runtime, int driver) {
  if (driver == 0) {
    return "no NVIDIA driver is installed";
  }
  if (driver / 1000 >= runtime / 1000) {
    return std::nullopt;
  }
  return fmt::format(
      "this build is for CUDA {}, and the driver runs CUDA {} at most. Update the driver to {} or "
      "later{}",
      version_text(runtime), version_text(driver), runtime / 1000 == 12 ? 525 : 580,
      driver / 1000 >= 12
          ? ", or use a build for CUDA 12: the wheel, or scripts/run on this machine"
          : "");
}

std::string device_mismatch(int runtime, int driver, int capability, const std::string& code) {
  const std::string spelt = fmt::format("{}.{}", capability / 10, capability % 10);
  if (capability < min_capability(12)) {
    return fmt::format("the card has compute capability {}, and fftarena needs 6.0", spelt);
  }
  const std::string cure = fmt::format(
      "Build on this machine with scripts/run, or elsewhere with CUDAARCHS={}", capability);
  if (capability < min_capability(runtime / 1000)) {
    return fmt::format("CUDA {} has dropped compute capability {}, which this card has. {}",
                       runtime / 1000, spelt, cure);
  }
  return fmt::format(
      "this build has no code that runs on compute capability {}{}. It has {}. {}", spelt,
      driver < runtime ? " with a driver for CUDA " + version_text(driver) : "", code, cure);
}

}  // namespace fftarena::cuda
