#include "impls/nufft/kernels/fine_grid.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/ranges.h>

#include <fftarena/runtime/errors.hpp>

namespace fftarena::kernels::nufft {

Size smooth_length(Size min_length) {
  Size best = INT64_MAX;
  for (Size fives = 2; fives < 5 * min_length + 3; fives *= 5) {
    for (Size length = fives; length < 3 * min_length + 3; length *= 3) {
      Size doubled = length;
      while (doubled < min_length) {
        doubled *= 2;
      }
      best = std::min(best, doubled);
    }
  }
  return best;
}

Lengths fine_lengths(const Lengths& modes, const Kernel& kernel) {
  Lengths lengths = modes;
  for (Size& length : lengths) {
    // The margin keeps a sigma that is a length over the modes from being rounded up past it.
    const auto oversampled =
        static_cast<Size>(std::ceil(kernel.sigma * static_cast<double>(length) - 0.01));
    length = smooth_length(std::max(oversampled, Size{2} * kernel.width));
  }
  return lengths;
}

Grids expected_grids(const Problem& problem, const Kernel& kernel) {
  const int width = kernel.width;
  if (!problem.has_fft()) {
    return {problem.modes};
  }
  if (problem.type != Type::three) {
    return {fine_lengths(problem.modes, kernel)};
  }
  Lengths first = problem.modes;
  for (Size& length : first) {
    length = smooth_length(std::max(2 * length + width + 1, Size{2} * width));
  }
  return {first, fine_lengths(first, kernel)};
}

Size cell_count(const Lengths& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), Size{1}, checked_product);
}

void check_point_count(Size count) {
  if (count > max_points) {
    throw Unsupported(fmt::format("{} points exceed the limit of {}", count, max_points));
  }
}

void check_grid(const Lengths& lengths, int width) {
  const auto [shortest, longest] = std::ranges::minmax(lengths);
  if (longest > max_fine_length ||
      std::accumulate(lengths.begin(), lengths.end(), 1.0, std::multiplies<>()) > 0x1p44) {
    throw Unsupported(
        fmt::format("a fine grid of {} exceeds the limits of 2^30 cells on an axis and 2^44 in all",
                    fmt::join(lengths, "x")));
  }
  if (shortest < Size{2} * width) {
    throw Unsupported(
        fmt::format("the kernel is {} cells wide, so each axis needs {} cells, and one has {}",
                    width, 2 * width, shortest));
  }
}

}  // namespace fftarena::kernels::nufft
