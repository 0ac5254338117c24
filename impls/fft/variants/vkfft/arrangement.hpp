#pragma once

#include <optional>
#include <vector>

#include <fftarena/fft/problem.hpp>

namespace fftarena::fft {

/// A problem as VkFFT sees it: nested dimensions, fastest first, of which the first has stride 1,
/// and then members. A batch axis that is not the slowest is a dimension that it leaves alone.
struct Arrangement {
  struct Level {
    Size length;
    bool is_transformed;
    /// From one element to the next of the level above, or to the next member.
    Size in_pitch;
    Size out_pitch;
  };

  std::vector<Level> levels;
  Size members = 1;
};

/// Empty if the strides do not nest so, in the same order on both sides, in `max_levels` levels.
std::optional<Arrangement> arrange(const Problem& problem, Size max_levels);

}  // namespace fftarena::fft
