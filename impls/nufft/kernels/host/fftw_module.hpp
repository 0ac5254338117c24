#pragma once

// The kernel library links no FFTW, so that programs that use only its other kernels need none.
// The module lib/fftarena/kernels-fftw.so links it, and exports `fftarena_fftw_module`.

#include <functional>

#include <fftarena/runtime/precision.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels {

/// For one contiguous complex transform.
struct FftwRequest {
  Precision precision;
  int sign;
  int threads;
  Size length;
  bool in_place;
  /// If it is not null, FFTW measures on this array, which is aligned to 256 bytes. Out of place,
  /// it holds two lines.
  void* trial_array;
  /// The time limit for measuring. With 0, FFTW's current limit applies.
  double seconds;
};

/// The lines are aligned to 16 bytes. Out of place, the input stays as it is.
using FftwTransform = std::function<void(void* from, void* to)>;

struct FftwModule {
  const char* version;
  FftwTransform (*plan)(const FftwRequest&);
};

}  // namespace fftarena::kernels

extern "C" const fftarena::kernels::FftwModule* fftarena_fftw_module();
