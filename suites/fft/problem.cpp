#include <fftarena/fft/problem.hpp>

#include <algorithm>

namespace fftarena::fft {

bool Problem::is_real_to_complex() const {
  return domain == Domain::real && direction == Direction::forward;
}

bool Problem::is_complex_to_real() const {
  return domain == Domain::real && direction == Direction::backward;
}

std::vector<Size> Problem::lengths() const {
  return strided::lengths_of(axes);
}

Size Problem::points() const {
  return strided::element_count(axes);
}

Size Problem::members() const {
  return strided::element_count(batch);
}

Size Problem::largest_prime_factor() const {
  return strided::largest_prime_factor(axes);
}

Layout Problem::input() const {
  return strided::layout_of(batch, axes, &Axis::in_stride, complex_bytes(), domain == Domain::real,
                            is_real_to_complex());
}

Layout Problem::output() const {
  return strided::layout_of(batch, axes, &Axis::out_stride, complex_bytes(), domain == Domain::real,
                            is_complex_to_real());
}

Size Problem::array_bytes() const {
  const Size in = input().span_bytes();
  const Size out = output().span_bytes();
  return in_place ? std::max(in, out) : checked_sum(in, out);
}

}  // namespace fftarena::fft
