#include "impls/fft/kernels/strides.hpp"

#include <algorithm>
#include <cstring>

namespace fftarena::strided {

std::vector<Axis> merged(std::vector<Axis> axes) {
  std::erase_if(axes, [](const Axis& axis) { return axis.length == 1; });
  std::ranges::stable_sort(axes, std::greater<>(), &Axis::in_stride);
  std::vector<Axis> result;
  for (const Axis& axis : axes) {
    if (!result.empty() && result.back().in_stride == axis.length * axis.in_stride &&
        result.back().out_stride == axis.length * axis.out_stride) {
      result.back() = {result.back().length * axis.length, axis.in_stride, axis.out_stride};
    } else {
      result.push_back(axis);
    }
  }
  return result;
}

std::vector<Axis> without_unit_axes(std::vector<Axis> axes, bool is_real) {
  const Axis last = axes.back();
  std::erase_if(axes, [](const Axis& axis) { return axis.length == 1; });
  if (last.length == 1 && (is_real || axes.empty())) {
    axes.push_back({1, 1, 1});
  }
  return axes;
}

bool sides_coincide(const Layout& input, const Layout& output) {
  const auto in = input.dimensions();
  const auto out = output.dimensions();
  for (std::size_t i = 0; i < in.size(); ++i) {
    const bool is_halved = input.is_complex != output.is_complex && i + 1 == in.size();
    const bool agree =
        is_halved ? in[i].stride == 1 && out[i].stride == 1
                  : in[i].stride * input.element_bytes == out[i].stride * output.element_bytes;
    if (in[i].length > 1 && !agree) {
      return false;
    }
  }
  return true;
}

std::vector<Axis> packed(const std::vector<Size>& lengths) {
  std::vector<Axis> axes(lengths.size());
  Size stride = 1;
  for (std::size_t i = lengths.size(); i-- > 0;) {
    axes[i] = {lengths[i], stride, stride};
    stride *= lengths[i];
  }
  return axes;
}

Offsets offsets_at(const std::vector<Axis>& axes, Size position) {
  Offsets offsets;
  for (std::size_t i = axes.size(); i-- > 0;) {
    const Size index = position % axes[i].length;
    position /= axes[i].length;
    offsets.in += index * axes[i].in_stride;
    offsets.out += index * axes[i].out_stride;
  }
  return offsets;
}

Rows::Rows(const std::vector<Axis>& axes) : repeats(merged(axes)) {
  if (!repeats.empty() && repeats.back().in_stride == 1 && repeats.back().out_stride == 1) {
    length = repeats.back().length;
    repeats.pop_back();
  }
}

void copy_strided(std::byte* to, const std::byte* from, const std::vector<Axis>& axes,
                  Size element_bytes) {
  // Long rows are cut, so that the threads have work even where there are few rows.
  constexpr Size longest_piece = 64 * kibibyte;
  const Rows rows(axes);
  const Size row_bytes = rows.length * element_bytes;
  const Size row_count = element_count(rows.repeats);
  const Size pieces = divide_up(row_bytes, longest_piece);
#pragma omp parallel for schedule(static) if (row_count * row_bytes > 2 * longest_piece)
  for (Size index = 0; index < row_count * pieces; ++index) {
    const Offsets row = offsets_at(rows.repeats, index / pieces);
    const Size start = index % pieces * longest_piece;
    std::memcpy(to + row.out * element_bytes + start, from + row.in * element_bytes + start,
                std::min(longest_piece, row_bytes - start));
  }
}

std::vector<Size> divisors(Size n) {
  std::vector<Size> result;
  for (Size divisor = 1; divisor <= n / divisor; ++divisor) {
    if (n % divisor == 0) {
      result.insert(result.end(), {divisor, n / divisor});
    }
  }
  std::ranges::sort(result);
  result.erase(std::unique(result.begin(), result.end()), result.end());
  return result;
}

}  // namespace fftarena::strided
