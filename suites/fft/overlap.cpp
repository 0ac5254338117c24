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

  std::vector<Size> places{0};
  for (const auto [length, stride] : dimensions) {
    const Size inner = std::ssize(places);
    for (Size i = inner; i < inner * length; ++i) {
      places.push_back(places[i - inner] + stride);
    }
  }
  std::ranges::sort(places);
  return std::ranges::adjacent_find(places) != places.end();
}

}  // namespace fftarena::fft
