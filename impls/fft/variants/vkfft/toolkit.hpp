#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <fftarena/runtime/shared_library.hpp>

namespace fftarena::fft {

/// A folder that has include/cuda_fp16.h: a CUDA toolkit, or NVIDIA's Python package of the
/// runtime. Empty if none is found.
inline const std::string& toolkit_with_half_header() {
  static const std::string found = []() -> std::string {
    const std::string conda = environment_variable("CONDA_PREFIX");
    const std::vector<std::filesystem::path> folders{
        environment_variable("CUDA_HOME"),
        environment_variable("CUDA_PATH"),
        find_in_packages("nvidia/cuda_runtime/include").parent_path(),
        find_in_packages("nvidia/cu13/include").parent_path(),
        conda.empty() ? "" : conda + "/targets/x86_64-linux",
        "/usr/local/cuda",
        "/usr"};
    for (const auto& folder : folders) {
      if (std::error_code ignored;
          !folder.empty() && exists(folder / "include/cuda_fp16.h", ignored)) {
        return absolute(folder);
      }
    }
    return "";
  }();
  return found;
}

}  // namespace fftarena::fft
