#include "impls/runtime/cuda/nvidia_library.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/runtime/errors.hpp>

#include <fftarena/runtime/compatibility.hpp>

namespace fftarena::cuda {
namespace {

/// With no driver or device to ask, nothing speaks against a version.
bool machine_runs(int cuda) {
  int driver = 0;
  int device = 0;
  int major = 0;
  int minor = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || cudaGetDevice(&device) != cudaSuccess ||
      cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) != cudaSuccess ||
      cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device) != cudaSuccess) {
    cudaGetLastError();
    return true;
  }
  return driver / 1000 >= cuda && 10 * major + minor >= min_capability(cuda);
}

/// A Python package that the user has put beside us comes before the system's folders.
std::filesystem::path find_edition(const Edition& edition) {
  // Conda puts libraries in one folder.
  for (const char* folder : {edition.folder, ""}) {
    if (auto file = find_in_packages(std::filesystem::path(folder) / edition.file); !file.empty()) {
      return file;
    }
  }
  return edition.file;
}

}  // namespace

SharedLibrary load_nvidia_library(const std::string& name, std::array<Edition, 2> editions) {
  if (editions[1].cuda == CUDART_VERSION / 1000) {
    std::ranges::reverse(editions);
  }
  std::string first_cause;
  for (const Edition& edition : editions) {
    try {
      if (machine_runs(edition.cuda)) {
        const SharedLibrary library(find_edition(edition));
        preload(library.file().parent_path() / edition.companion);
        return library;
      }
    } catch (const std::runtime_error& error) {
      first_cause = first_cause.empty() ? error.what() : first_cause;
    }
  }
  throw Unsupported(fmt::format(
      "{} is not installed; `pip install {}` beside fftarena's wheel, or put a CUDA toolkit's "
      "libraries on LD_LIBRARY_PATH ({})",
      name, editions[0].package, first_cause));
}

}  // namespace fftarena::cuda
