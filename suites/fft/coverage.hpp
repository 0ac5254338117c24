#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <fftarena/guarded_buffer.hpp>

#include "suites/fft/side.hpp"

namespace fftarena::fft {

/// Which parts of a buffer hold elements. The rest are gaps.
class Coverage {
 public:
  /// The sides share one array.
  explicit Coverage(const std::vector<const Side*>& sides);

  void poison_gaps(GuardedBuffer& buffer) const;
  /// The first offset in a gap that does not hold poison.
  [[nodiscard]] std::optional<Size> first_touched_gap(const GuardedBuffer& buffer) const;

 private:
  /// Calls `visit(begin, end)` for the bytes of each gap, in order, until that returns true.
  template <class Visit>
  void find_gap(const Visit& visit) const;

  /// 4, or 2 for a 16-bit precision.
  Size word_bytes_;
  Size words_;
  /// A bit for each word. Empty if there are no gaps.
  std::vector<std::uint64_t> covered_;
};

}  // namespace fftarena::fft
