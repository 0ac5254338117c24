#include "suites/fft/overlap.hpp"

#include <algorithm>

#include <fftarena/errors.hpp>

namespace fftarena::fft {

bool overlaps(const Layout& layout) {
  auto dimensions = layout.dimensions();
  std::erase_if(dimensions, [](const Dimension& dimension) { return dimension.length == 1; });
  std::ranges::sort(dimensions, {}, &Dimension::stride);

  // An outermost dimension that steps past everything inside it cannot cause an overlap.
  Size span = layout.span_bytes() / layout.element_bytes;
  Size count = layout.count();
  while (!dimensions.empty()) {
    const auto [length, stride] = dimensions.back();
    if (stride < span - (length - 1) * stride) {
      break;
    }
    span -= (length - 1) * stride;
    count /= length;
    dimensions.pop_back();
  }
  if (count > span) {
    return true;
  }
  if (count > Size{1} << 22) {
    throw UsageError("its strides interleave too irregularly to check more than 4194304 elements");
  }
  if (dimensions.empty()) {
    return false;
  }

  // Only the starts of the lines along the longest dimension are listed. Two lines meet if their
  // starts are a whole number of its steps apart, and fewer than its length.
  std::ranges::sort(dimensions, {}, &Dimension::length);
  const Dimension line = dimensions.back();
  dimensions.pop_back();
  std::vector<Size> places{0};
  for (const auto [length, stride] : dimensions) {
    const Size inner = std::ssize(places);
    for (Size i = inner; i < inner * length; ++i) {
      places.push_back(places[i - inner] + stride);
    }
  }
  using Start = std::pair<Size, Size>;
  std::vector<Start> starts(places.size());
  std::ranges::transform(places, starts.begin(), [&](Size place) {
    return Start{place % line.stride, place / line.stride};
  });
  std::ranges::sort(starts);
  const auto meet = [&](const Start& a, const Start& b) {
    return a.first == b.first && b.second - a.second < line.length;
  };
  return std::ranges::adjacent_find(starts, meet) != starts.end();
}

}  // namespace fftarena::fft
