#pragma once

// cuFFT and NVRTC are loaded when they are first called. So a module loads without them, and one
// build works with the libraries of CUDA 12 or 13, from a toolkit or from NVIDIA's Python packages.

#include <array>
#include <string>

#include <fftarena/runtime/shared_library.hpp>

namespace fftarena::cuda {

/// A library as one major version of CUDA ships it.
struct Edition {
  int cuda;
  const char* file;
  /// The Python package, and the file's folder in site-packages.
  const char* package;
  const char* folder;
  /// A library that it loads by name, and would not find there: a pattern, from that folder.
  const char* companion;
};

/// Prefers the edition of this build's CUDA. Throws Unsupported, with the cure, if none loads.
SharedLibrary load_nvidia_library(const std::string& name, std::array<Edition, 2> editions);

}  // namespace fftarena::cuda

/// The body of a function that calls its namesake in a library.
#define FFTARENA_CALL(library, name, ...)                               \
  static const auto target = (library).function<decltype(name)>(#name); \
  return target(__VA_ARGS__)
