#include "impls/fft/kernels/mixed/layout.hpp"

#include <algorithm>
#include <numeric>

namespace fftarena::kernels::fft::mixed {

Layouts::Layouts(const Transform& transform, const Bands& bands, std::vector<Part> parts)
    : transform_(transform), bands_(bands), parts_(std::move(parts)) {
  if (transform.is_real) {
    const auto count =
        static_cast<int>(std::ranges::count(parts_, std::ssize(transform.axes) - 1, &Part::axis));
    real_first_ = transform.sign < 0 ? 0 : static_cast<int>(parts_.size()) - count;
    real_end_ = real_first_ + count;
  }
}

int Layouts::index_count() const {
  return static_cast<int>(parts_.size() + transform_.batch.size());
}

bool Layouts::is_on_real_axis(int index) const {
  return index >= real_first_ && index < real_end_;
}

bool Layouts::is_within_axis(int done) const {
  return done > 0 && parts_[done - 1].after > 1;
}

bool Layouts::is_within_real_axis(int done) const {
  return done > real_first_ && done < real_end_;
}

int Layouts::halved_part() const {
  return transform_.sign < 0 ? real_first_ : real_end_ - 1;
}

const Axis& Layouts::axis_of(int index) const {
  return index < std::ssize(parts_) ? transform_.axes[parts_[index].axis]
                                    : transform_.batch[index - parts_.size()];
}

Size Layouts::extent(int index, int done) const {
  if (!is_on_real_axis(index)) {
    return index < std::ssize(parts_) ? parts_[index].length : axis_of(index).length;
  }
  if (is_within_real_axis(done)) {
    return index == halved_part() ? parts_[index].length / 2 + 1 : parts_[index].length;
  }
  return index == halved_part() ? axis_of(index).length / 2 + 1 : 1;
}

Size Layouts::extent_between(int index, int first, int end) const {
  return extent(index, is_within_real_axis(first) ? first : end);
}

Size Layouts::weight(int part, int done) const {
  if (part < done) {
    return parts_[part].before;
  }
  return parts_[part].after * (parts_[done].axis == parts_[part].axis ? parts_[done].before : 1);
}

PerIndex Layouts::in_array(int done, Size Axis::* stride, bool has_reals) const {
  PerIndex strides(index_count());
  for (int i = 0; i < index_count(); ++i) {
    strides[i] =
        axis_of(i).*stride * (has_reals ? 1 : 2) * (i < std::ssize(parts_) ? weight(i, done) : 1);
  }
  return strides;
}

PerIndex Layouts::in_input(int done) const {
  return in_array(done, &Axis::in_stride, transform_.is_real_to_complex());
}

PerIndex Layouts::in_output(int done) const {
  return in_array(done, &Axis::out_stride, transform_.is_complex_to_real());
}

bool Layouts::has_short_rows(int fastest, int next, int done) const {
  return transform_.is_real && fastest == halved_part() && next < std::ssize(parts_) &&
         (next < done) == (transform_.sign > 0) && extent(next, done) > 1;
}

Layouts::Packed Layouts::packed(int done, const std::vector<bool>& has_index) const {
  std::vector<int> order(index_count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) {
    const Axis& axis = axis_of(i);
    return std::pair(transform_.is_complex_to_real() ? axis.in_stride : axis.out_stride,
                     i < std::ssize(parts_) ? weight(i, done) : 1);
  });
  Packed made{PerIndex(index_count()), 2};
  std::erase_if(order, [&](int i) { return !has_index[i]; });
  for (const int i : order) {
    if (made.reals > 2 && i == order[1] && has_short_rows(order[0], i, done)) {
      const Size line = line_bytes / (transform_.complex_bytes() / 2);
      made.reals = round_up(made.reals, made.reals > 3 * line ? line : line / 4);
    }
    made.strides[i] = made.reals;
    made.reals *= extent(i, done);
  }
  for (int i = real_first_; i < real_end_ && !is_within_real_axis(done); ++i) {
    made.strides[i] = made.strides[halved_part()] * weight(i, done);
  }
  return made;
}

}  // namespace fftarena::kernels::fft::mixed
