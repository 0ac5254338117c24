#include <fftarena/fft/problem.hpp>

#include <algorithm>

namespace fftarena::fft {
namespace {

Size product_of_lengths(const auto& dimensions) {
  Size product = 1;
  for (const auto& dimension : dimensions) {
    product = checked_product(product, dimension.length);
  }
  return product;
}

Layout side(const Problem& problem, Size Axis::* stride, bool is_real) {
  Layout layout{.batch = {},
                .axes = {},
                .is_complex = !is_real,
                .element_bytes = problem.complex_bytes() / (is_real ? 2 : 1)};
  for (const Axis& axis : problem.batch) {
    layout.batch.push_back({axis.length, axis.*stride});
  }
  for (const Axis& axis : problem.axes) {
    layout.axes.push_back({axis.length, axis.*stride});
  }
  if (problem.domain == Domain::real && !is_real) {
    layout.axes.back().length = layout.axes.back().length / 2 + 1;
  }
  return layout;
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
  for (const Dimension& dimension : dimensions()) {
    span = checked_sum(span, checked_product(dimension.length - 1, dimension.stride));
  }
  return checked_product(span, element_bytes);
}

bool Layout::is_dense() const {
  auto sorted = dimensions();
  std::ranges::sort(sorted, std::greater<>(), &Dimension::stride);
  return packs_tightly(sorted);
}

bool Layout::is_contiguous() const {
  return packs_tightly(dimensions());
}

bool Problem::is_real_to_complex() const {
  return domain == Domain::real && direction == Direction::forward;
}

bool Problem::is_complex_to_real() const {
  return domain == Domain::real && direction == Direction::backward;
}

std::vector<Size> Problem::lengths() const {
  std::vector<Size> result(axes.size());
  std::ranges::transform(axes, result.begin(), &Axis::length);
  return result;
}

Size Problem::points() const {
  return product_of_lengths(axes);
}

Size Problem::members() const {
  return product_of_lengths(batch);
}

Size Problem::largest_prime_factor() const {
  Size largest = 1;
  for (const Axis& axis : axes) {
    for (const Size factor : prime_factors(axis.length)) {
      largest = std::max(largest, factor);
    }
  }
  return largest;
}

Layout Problem::input() const {
  return side(*this, &Axis::in_stride, is_real_to_complex());
}

Layout Problem::output() const {
  return side(*this, &Axis::out_stride, is_complex_to_real());
}

Size Problem::array_bytes() const {
  const Size in = input().span_bytes();
  const Size out = output().span_bytes();
  return in_place ? std::max(in, out) : checked_sum(in, out);
}

}  // namespace fftarena::fft
