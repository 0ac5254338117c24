#pragma once

// The kernel library links no FFTW, so that programs that use only its other kernels need none.
// The module lib/fftarena/kernels-fftw.so links it, and exports `fftarena_fftw_module`.

#include <functional>
#include <vector>

#include <fftarena/runtime/precision.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels {

struct FftwAxis {
  Size length;
  Size stride;
};

struct FftwRequest {
  Precision precision;
  int sign;
  int threads;
  /// Complex transforms in place, which run in this order. Each is along its first axis, and loops
  /// over the others.
  std::vector<std::vector<FftwAxis>> steps;
  /// If it is not null, FFTW measures on this array, which is aligned to 256 bytes.
  void* trial_array;
  /// The time limit for measuring each step. With 0, FFTW's current limit applies.
  double seconds;
};

/// Runs the steps on any array that is aligned to 256 bytes.
using FftwTransform = std::function<void(void* array)>;

struct FftwModule {
  const char* version;
  FftwTransform (*plan)(const FftwRequest&);
};

}  // namespace fftarena::kernels

extern "C" const fftarena::kernels::FftwModule* fftarena_fftw_module();
