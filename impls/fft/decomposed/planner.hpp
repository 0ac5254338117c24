#pragma once

#include <functional>

#include <fftarena/variant.hpp>

#include "impls/fft/decomposed/schedule.hpp"

namespace fftarena::fft::decomposed {

struct Budget {
  Size bytes = 0;
  /// What a schedule takes besides its buffers, such as a library's work area.
  std::function<Size(const Schedule&)> extra_bytes;
  /// Where there is a choice, this much is left free: for kernel code and the driver's rounding.
  Size headroom = 0;
  /// The most that stays on the device between passes, in what the buffers leave.
  Size kept_bytes = INT64_MAX;
  /// The usual size of a chunk; 0 to choose it from the problem's size.
  Size chunk_bytes = 0;
  /// The most chunks under way at once; 0 to choose.
  int slots = 0;
};

/// Rows that are short and far apart slow a copy engine while kernels run beside it. On an H100 it
/// moves 20 GB/s in rows of 2 or 4 KiB, and 30 GB/s in rows of 8 KiB.
inline constexpr Size long_row_bytes = 8 * kibibyte;

constexpr bool stalls_copy_engine(Size row_bytes, Size pitch_bytes) {
  return row_bytes < long_row_bytes && pitch_bytes >= 16 * row_bytes &&
         pitch_bytes >= 16 * kibibyte;
}

/// The settings behind `Budget::chunk_bytes` and `kept_bytes`.
Setting chunk_setting();
Setting keep_setting();
Size kept_bytes(const Settings& settings);

/// A prime factor that alone exceeds the problem's `memory`.
Refusal refusal(const Problem& problem);

/// The schedule that a model of the link finds fastest among those within the budget. Throws
/// Unsupported if even one transform of the largest prime factor is not, or of a real transform's
/// last axis.
Schedule plan_schedule(const Problem& problem, const Budget& budget);

}  // namespace fftarena::fft::decomposed
