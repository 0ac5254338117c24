#pragma once

#include <array>
#include <vector>

#include <fftarena/runtime/interface.hpp>

#include "impls/fft/kernels/decomposed/pass.hpp"

namespace fftarena::kernels::fft::decomposed {

/// For each pass, the factor of each axis that it transforms. Down a column they multiply to the
/// axis's length; a column past the rank is all ones. A real transform's last axis counts as its
/// n/2 + 1 complex values, all in the first pass forward and in the last backward.
using Factors = std::vector<std::array<Size, 3>>;

/// How to do a transform in pieces. It is plain data, which any executor can follow.
///
/// With an axis of length f1 f2 ... fp, write j = (j1, ..., jp) with j1 slowest, and
/// k = (kp, ..., k1) with k1 fastest. ChunkedPass d turns j_d into k_d. The first pass writes every
/// digit where its k belongs, so all later ones work in place on the output. A transform that is
/// itself in place has nowhere to write so, and goes through a scratch array on the host. So does a
/// spectrum that would not fit into its real output.
struct Schedule {
  Schedule(const Transform& transform, Factors factors, const ChunkedPass::ChunkSize& size,
           int max_slots);

  std::vector<ChunkedPass> passes;
  /// How many chunks are under way at once, each in a buffer of its own.
  int slots = 1;
  /// Whether there is one more buffer, for reordering.
  bool has_spare = false;
  /// The size of each of them.
  Size buffer_bytes = 0;
  Size scratch_bytes = 0;
  /// The size of the array between the passes if it is dense, and else 0.
  Size keepable_elements = 0;
  /// So many of its first elements stay on the device.
  Size kept_elements = 0;

  [[nodiscard]] Size all_buffer_bytes() const {
    return (slots + (has_spare ? 1 : 0)) * buffer_bytes;
  }
  /// A chunk's, cut where the kept elements end.
  [[nodiscard]] std::vector<Transfer> uploads(const ChunkedPass& pass, Size chunk) const;
  [[nodiscard]] std::vector<Transfer> downloads(const ChunkedPass& pass, Size chunk) const;
  [[nodiscard]] Numbers metrics() const;
};

}  // namespace fftarena::kernels::fft::decomposed
