#pragma once

#include <array>
#include <vector>

#include <fftarena/interface.hpp>

#include "impls/fft/decomposed/pass.hpp"

namespace fftarena::fft::decomposed {

/// For each pass, the factor of each axis that it transforms. Down a column they multiply to the
/// axis's length; a column past the rank is all ones.
using Factors = std::vector<std::array<Size, 3>>;

/// How to do a complex problem in pieces. It is plain data, which any executor can follow.
///
/// With an axis of length f1 f2 ... fp, write j = (j1, ..., jp) with j1 slowest, and
/// k = (kp, ..., k1) with k1 fastest. Pass d turns j_d into k_d. The first pass writes every digit
/// where its k belongs, so all later ones work in place on the output. A problem that is itself in
/// place has nowhere to write so, and goes through a scratch array on the host.
struct Schedule {
  Schedule(const Problem& problem, Factors factors, const Pass::ChunkSize& size, int most_slots);

  std::vector<Pass> passes;
  /// How many chunks are under way at once, each in a buffer of its own.
  int slots = 1;
  /// Whether there is one more buffer, for reordering.
  bool has_spare = false;
  /// The size of each of them.
  Size buffer_bytes = 0;
  Size scratch_bytes = 0;

  [[nodiscard]] Size all_buffer_bytes() const {
    return (slots + (has_spare ? 1 : 0)) * buffer_bytes;
  }
  [[nodiscard]] Numbers metrics() const;
};

}  // namespace fftarena::fft::decomposed
