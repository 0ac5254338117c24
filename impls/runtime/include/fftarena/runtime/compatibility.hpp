#pragma once

// Why a build does not run on a machine, and the cure. CUDA's own errors name neither.
// A version is CUDA's number for it, such as 12040. A compute capability is times ten, such as 86.

#include <optional>
#include <string>

namespace fftarena::cuda {

/// The oldest that our kernels run on, with a major version of CUDA.
constexpr int min_capability(int cuda) {
  return cuda >= 13 ? 75 : 60;
}

/// Such as "12.4".
std::string version_text(int version);

/// Empty if the driver, which runs CUDA up to that version, is new enough for the runtime.
std::optional<std::string> driver_mismatch(int runtime, int driver);

/// For a device for which the driver found no usable code. `code` says what the build has.
std::string device_mismatch(int runtime, int driver, int capability, const std::string& code);

}  // namespace fftarena::cuda
