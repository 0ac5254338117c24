#include <fftarena/fft/problem.hpp>

#include <algorithm>
#include <cmath>

namespace fftarena::fft {

bool Problem::is_real_to_complex() const {
  return domain == Domain::real && !is_real_to_real() && direction == Direction::forward;
}

bool Problem::is_complex_to_real() const {
  return domain == Domain::real && !is_real_to_real() && direction == Direction::backward;
}

std::vector<Size> Problem::lengths() const {
  return strided::lengths_of(axes);
}

std::vector<Size> Problem::logical_lengths() const {
  std::vector<Size> result = lengths();
  if (is_real_to_real()) {
    const Size extra = Size{kind == Kind::dst1} - Size{kind == Kind::dct1};
    std::ranges::for_each(result, [&](Size& n) { n = checked_product(2, checked_sum(n, extra)); });
  }
  return result;
}

Size Problem::logical_points() const {
  Size product = 1;
  for (const Size length : logical_lengths()) {
    product = checked_product(product, length);
  }
  return product;
}

long double Problem::scale() const {
  if (norm == Norm::none) {
    return 1;
  }
  const auto count = static_cast<long double>(logical_points());
  return 1 / (norm == Norm::ortho ? std::sqrt(count) : count);
}

Size Problem::points() const {
  return strided::element_count(axes);
}

Size Problem::members() const {
  return strided::element_count(batch);
}

Size Problem::largest_prime_factor() const {
  std::vector<Axis> logical;
  for (const Size length : logical_lengths()) {
    logical.push_back({length});
  }
  return strided::largest_prime_factor(logical);
}

Layout Problem::input() const {
  return strided::layout_of(batch, axes, &Axis::in_stride, complex_bytes(), domain == Domain::real,
                            is_real_to_complex() || is_real_to_real());
}

Layout Problem::output() const {
  return strided::layout_of(batch, axes, &Axis::out_stride, complex_bytes(), domain == Domain::real,
                            is_complex_to_real() || is_real_to_real());
}

Size Problem::leading_bytes() const {
  return round_up(std::max(input().leading_bytes(), output().leading_bytes()), complex_bytes());
}

Size Problem::array_bytes() const {
  const Layout in = input();
  const Layout out = output();
  if (!in_place) {
    return checked_sum(in.span_bytes(), out.span_bytes());
  }
  return checked_sum(leading_bytes(), std::max(in.span_bytes() - in.leading_bytes(),
                                               out.span_bytes() - out.leading_bytes()));
}

bool Problem::is_broadcast() const {
  return std::ranges::count(input().dimensions(), 0, &Dimension::stride) > 0;
}

}  // namespace fftarena::fft
