#pragma once

#include <functional>

#include <fftarena/kernels/fft.h>

#include "impls/fft/kernels/decomposed/schedule.hpp"

namespace fftarena::kernels::fft::decomposed {

struct Budget {
  Size bytes = 0;
  /// What a schedule takes besides its buffers, such as a library's workspace.
  std::function<Size(const Schedule&)> extra_bytes;
  /// Where there is a choice, this much is left free: for kernel code and the driver's rounding.
  Size headroom = 0;
  /// For its `chunk_bytes`, `kept_bytes` and `slots`.
  fftarena_fft_tuning tuning = {};
};

/// Rows that are short and far apart slow a copy engine while kernels run beside it. On an H100 it
/// moves 20 GB/s in rows of 2 or 4 KiB, and 30 GB/s in rows of 8 KiB.
inline constexpr Size long_row_bytes = 8 * kibibyte;

constexpr bool stalls_copy_engine(Size row_bytes, Size pitch_bytes) {
  return row_bytes < long_row_bytes && pitch_bytes >= 16 * row_bytes &&
         pitch_bytes >= 16 * kibibyte;
}

/// Throws Unsupported if a prime factor alone exceeds the device memory. A limit of 0 is none.
void check_largest_prime(const Transform& transform, Size max_device_bytes);

/// The schedule that a model of the link finds fastest among those within the budget. Throws
/// Unsupported if even one transform of the largest prime factor is not, or of a real transform's
/// last axis.
Schedule plan_schedule(const Transform& transform, const Budget& budget);

}  // namespace fftarena::kernels::fft::decomposed
