#include "impls/nufft/common/fine_grid.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "impls/nufft/common/kernel.hpp"

namespace fftarena::nufft {

Size smooth_length(Size least) {
  Size best = INT64_MAX;
  for (Size fives = 2; fives < 5 * least + 3; fives *= 5) {
    for (Size length = fives; length < 3 * least + 3; length *= 3) {
      Size doubled = length;
      while (doubled < least) {
        doubled *= 2;
      }
      best = std::min(best, doubled);
    }
  }
  return best;
}

std::vector<Size> fine_lengths(const std::vector<Size>& modes, int width) {
  std::vector<Size> lengths = modes;
  for (Size& length : lengths) {
    length = smooth_length(2 * std::max<Size>(length, width));
  }
  return lengths;
}

std::vector<std::vector<Size>> expected_grids(const Problem& problem) {
  const int width = kernel_for(problem).width;
  if (problem.is_one_step()) {
    return {problem.modes};
  }
  if (problem.type != Type::three) {
    return {fine_lengths(problem.modes, width)};
  }
  std::vector<Size> first = problem.modes;
  for (Size& length : first) {
    length = smooth_length(std::max(2 * length + width + 1, Size{2} * width));
  }
  return {first, fine_lengths(first, width)};
}

Size cell_count(const std::vector<Size>& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), Size{1}, checked_product);
}

Refusal shared_refusal(const Problem& problem) {
  if (const Size count = std::max(problem.points, problem.targets); count > most_points) {
    return fmt::format("it takes {} points at most, and here are {}", most_points, count);
  }
  const int width = kernel_for(problem).width;
  const auto lengths = expected_grids(problem).back();
  const auto [shortest, longest] = std::ranges::minmax(lengths);
  if (longest > longest_fine_axis) {
    return fmt::format("it takes {} fine cells on an axis at most, and here are {}",
                       longest_fine_axis, longest);
  }
  if (shortest < Size{2} * width) {
    return fmt::format("its kernel is {} cells wide, so each axis needs {} cells, and one has {}",
                       width, 2 * width, shortest);
  }
  return std::nullopt;
}

Refusal memory_refusal(const Problem& problem, Size work_bytes, const char* kind, Size free_bytes) {
  const Refusal refusal = shortage(problem.array_bytes() + work_bytes, kind, free_bytes);
  if (!refusal) {
    return std::nullopt;
  }
  return fmt::format("with a fine grid of {}, {}", fmt::join(expected_grids(problem).back(), "x"),
                     *refusal);
}

}  // namespace fftarena::nufft
