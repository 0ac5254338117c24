#pragma once

#include "impls/fft/kernels/fused/code.hpp"
#include "impls/fft/kernels/fused/planner.hpp"

namespace fftarena::kernels::fft::fused {

/// A launch in the kernel's terms. `code` lacks its pointers, its hints and its lead.
struct Tables {
  Tables(const Shape& shape, const Launch& launch);

  /// For each layer t, exp(sign pi i k / 2^t) for the k that precede its group.
  template <class Real>
  [[nodiscard]] std::vector<Complex<Real>> twiddles(int sign) const;

  [[nodiscard]] int twiddle_count() const {
    return segments.empty() ? 0 : segments.back().start + segments.back().count;
  }

  LaunchCode code = {};
  std::vector<ThreadPart> rows;
  /// The first pass's, and then the second's.
  std::vector<TilePart> tiles;
  /// A tile in shared memory, with its padding.
  int exchange_bytes = 0;
  /// Where each layer's twiddles lie.
  struct Segment {
    int layer;
    int start;
    int count;
  };
  std::vector<Segment> segments;
};

}  // namespace fftarena::kernels::fft::fused
