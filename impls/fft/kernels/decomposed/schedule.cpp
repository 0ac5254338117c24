#include "impls/fft/kernels/decomposed/schedule.hpp"

#include <algorithm>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft::decomposed {
namespace {

/// Buffers follow each other in one allocation, and libraries want them aligned.
constexpr Size buffer_alignment = 256;

/// The strides of one host array: the transform's axes, then the batch's.
using Strides = std::vector<Size>;

/// With the lengths of the complex side.
std::vector<Axis> all_axes(const Transform& transform) {
  std::vector<Axis> axes = transform.axes;
  if (transform.is_real) {
    axes.back().length = axes.back().length / 2 + 1;
  }
  axes.insert(axes.end(), transform.batch.begin(), transform.batch.end());
  return axes;
}

/// The scratch array has the output's order, without its gaps.
Strides strides_of(const std::vector<Axis>& axes, Place place) {
  Strides strides;
  for (const Axis& axis : axes) {
    Size stride = place == Place::input ? axis.in_stride : axis.out_stride;
    if (place == Place::scratch) {
      stride = 1;
      for (const Axis& other : axes) {
        const bool is_faster =
            std::pair(other.out_stride, &other) < std::pair(axis.out_stride, &axis);
        stride *= is_faster ? other.length : 1;
      }
    }
    strides.push_back(stride);
  }
  return strides;
}

bool splits_an_axis(const Transform& transform, const Factors& factors) {
  for (std::size_t axis = 0; axis < transform.axes.size(); ++axis) {
    if (std::ranges::count_if(factors, [&](const auto& row) { return row[axis] > 1; }) > 1) {
      return true;
    }
  }
  return false;
}

ChunkedPass make_pass(const Transform& transform, const Factors& factors, std::size_t pass,
                      Place source, Place target, const ChunkedPass::ChunkSize& size) {
  const auto axes = all_axes(transform);
  const Strides from = strides_of(axes, source);
  const Strides to = strides_of(axes, target);
  std::vector<Digit> digits;
  std::vector<Twiddle> twiddles;
  std::optional<RealAxis> real;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const Size length = axes[axis].length;
    const auto add = [&](Size factor, Size source_step, Size target_step, bool transformed) {
      if (factor > 1) {
        digits.push_back({factor, source_step * from[axis], target_step * to[axis], transformed});
      }
    };
    if (axis >= transform.axes.size()) {
      add(length, 1, 1, false);
      continue;
    }
    if (transform.is_real && axis + 1 == transform.axes.size() && factors[pass][axis] > 1) {
      real = {digits.size(), transform.axes[axis].length,
              transform.is_real_to_complex() ? &Digit::source_stride : &Digit::target_stride};
    }
    Size done = 1;
    if (pass == 0) {
      for (const auto& row : factors) {
        add(row[axis], length / done / row[axis], done, &row == &factors.front());
        done *= row[axis];
      }
      continue;
    }
    for (std::size_t earlier = 0; earlier < pass; ++earlier) {
      done *= factors[earlier][axis];
    }
    const Size now = factors[pass][axis];
    if (done > 1 && now > 1) {
      twiddles.push_back({.j_digit = digits.size() + 1, .k_digit = digits.size()});
    }
    add(done, 1, 1, false);
    add(now, done, done, true);
    add(length / done / now, done * now, done * now, false);
  }
  return {source, target, std::move(digits), std::move(twiddles), size, real};
}

}  // namespace

Schedule::Schedule(const Transform& transform, Factors factors, const ChunkedPass::ChunkSize& size,
                   int max_slots) {
  const auto axes = all_axes(transform);
  const bool coincide = transform.is_real
                            ? sides_coincide(transform.input(), transform.output())
                            : strides_of(axes, Place::input) == strides_of(axes, Place::output);
  const bool ends_real = transform.is_complex_to_real();
  Place between = ends_real ? Place::input : Place::output;
  if (transform.in_place ? !coincide || splits_an_axis(transform, factors)
                         : ends_real && factors.size() > 1) {
    between = Place::scratch;
    scratch_bytes = element_count(axes) * transform.complex_bytes();
    if (factors.size() == 1) {
      factors.insert(ends_real ? factors.begin() : factors.end(), {1, 1, 1});
    }
  }
  if (factors.size() > 1 && (between == Place::scratch ||
                             (ends_real ? transform.input() : transform.output()).is_dense())) {
    keepable_elements = element_count(axes);
  }
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const ChunkedPass& pass =
        passes.emplace_back(make_pass(transform, factors, i, i == 0 ? Place::input : between,
                                      i + 1 == factors.size() ? Place::output : between, size));
    slots = static_cast<int>(std::clamp<Size>(pass.chunks(), slots, max_slots));
    has_spare = has_spare || pass.moves_before() || pass.moves_after();
    buffer_bytes = std::max(buffer_bytes, pass.chunk_elements() * transform.complex_bytes());
  }
  if (slots > 1 || has_spare) {
    buffer_bytes = round_up(buffer_bytes, buffer_alignment);
  }
}

std::vector<Transfer> Schedule::uploads(const ChunkedPass& pass, Size chunk) const {
  return split_upload(pass.upload(chunk), &pass == &passes.front() ? 0 : kept_elements);
}

std::vector<Transfer> Schedule::downloads(const ChunkedPass& pass, Size chunk) const {
  return split_download(pass.download(chunk), &pass == &passes.back() ? 0 : kept_elements);
}

Numbers Schedule::metrics() const {
  Size chunks = 0;
  for (const ChunkedPass& pass : passes) {
    chunks += pass.chunks();
  }
  return {{"passes", static_cast<double>(passes.size())},
          {"chunks", static_cast<double>(chunks)},
          {"chunk_bytes", static_cast<double>(buffer_bytes)},
          {"slots", slots},
          {"kept_share", static_cast<double>(kept_elements) /
                             static_cast<double>(std::max<Size>(keepable_elements, 1))},
          {"buffer_bytes", static_cast<double>(all_buffer_bytes())}};
}

}  // namespace fftarena::kernels::fft::decomposed
