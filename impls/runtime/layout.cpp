#include <fftarena/runtime/layout.hpp>

#include <algorithm>
#include <cstdlib>

#include <fftarena/runtime/errors.hpp>

namespace fftarena::strided {
namespace {

Size product_of_lengths(const auto& dimensions) {
  Size product = 1;
  for (const auto& dimension : dimensions) {
    product = checked_product(product, dimension.length);
  }
  return product;
}

bool packs_tightly(const std::vector<Dimension>& slowest_first) {
  Size expected = 1;
  for (std::size_t i = slowest_first.size(); i-- > 0;) {
    if (slowest_first[i].length > 1 && slowest_first[i].stride != expected) {
      return false;
    }
    expected *= slowest_first[i].length;
  }
  return true;
}

/// Reversing an axis moves the elements as a whole, and changes neither gaps nor overlaps.
std::vector<Dimension> with_positive_strides(std::vector<Dimension> dimensions) {
  for (Dimension& dimension : dimensions) {
    dimension.stride = std::abs(dimension.stride);
  }
  return dimensions;
}

}  // namespace

std::vector<Dimension> Layout::dimensions() const {
  std::vector<Dimension> all = batch;
  all.insert(all.end(), axes.begin(), axes.end());
  return all;
}

Size Layout::count() const {
  return product_of_lengths(dimensions());
}

Size Layout::span_bytes() const {
  Size span = 1;
  for (const Dimension& dimension : with_positive_strides(dimensions())) {
    span = checked_sum(span, checked_product(dimension.length - 1, dimension.stride));
  }
  return checked_product(span, element_bytes);
}

Size Layout::leading_bytes() const {
  Size leading = 0;
  for (const auto [length, stride] : dimensions()) {
    leading = checked_sum(leading, checked_product(length - 1, std::max<Size>(-stride, 0)));
  }
  return checked_product(leading, element_bytes);
}

bool Layout::is_dense() const {
  auto sorted = with_positive_strides(dimensions());
  std::ranges::sort(sorted, std::greater<>(), &Dimension::stride);
  return packs_tightly(sorted);
}

bool Layout::is_contiguous() const {
  return packs_tightly(dimensions());
}

Layout layout_of(const std::vector<Axis>& batch, const std::vector<Axis>& axes, Size Axis::* stride,
                 Size complex_bytes, bool is_real_transform, bool has_reals) {
  Layout layout{.batch = {},
                .axes = {},
                .is_complex = !has_reals,
                .element_bytes = complex_bytes / (has_reals ? 2 : 1)};
  for (const Axis& axis : batch) {
    layout.batch.push_back({axis.length, axis.*stride});
  }
  for (const Axis& axis : axes) {
    layout.axes.push_back({axis.length, axis.*stride});
  }
  if (is_real_transform && !has_reals) {
    layout.axes.back().length = layout.axes.back().length / 2 + 1;
  }
  return layout;
}

bool overlaps(const Layout& layout) {
  auto dimensions = with_positive_strides(layout.dimensions());
  std::erase_if(dimensions, [](const Dimension& dimension) { return dimension.length == 1; });
  std::ranges::sort(dimensions, {}, &Dimension::stride);
  if (!dimensions.empty() && dimensions.front().stride == 0) {
    return true;
  }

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

std::vector<Size> lengths_of(const std::vector<Axis>& axes) {
  std::vector<Size> result(axes.size());
  std::ranges::transform(axes, result.begin(), &Axis::length);
  return result;
}

Size element_count(const std::vector<Axis>& axes) {
  return product_of_lengths(axes);
}

std::vector<Size> prime_factors(Size n) {
  std::vector<Size> factors;
  for (Size factor = 2; factor <= n / factor; ++factor) {
    for (; n % factor == 0; n /= factor) {
      factors.push_back(factor);
    }
  }
  if (n > 1) {
    factors.push_back(n);
  }
  return factors;
}

Size largest_prime_factor(const std::vector<Axis>& axes) {
  Size largest = 1;
  for (const Axis& axis : axes) {
    for (const Size factor : prime_factors(axis.length)) {
      largest = std::max(largest, factor);
    }
  }
  return largest;
}

}  // namespace fftarena::strided
