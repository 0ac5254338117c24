#include "suites/fft/side.hpp"

#include <algorithm>
#include <atomic>

#include <fftarena/half.hpp>

namespace fftarena::fft {

Size place_of(std::span<const Dimension> dimensions, Size position) {
  Size place = 0;
  for (std::size_t i = dimensions.size(); i-- > 0;) {
    place += position % dimensions[i].length * dimensions[i].stride;
    position /= dimensions[i].length;
  }
  return place;
}

Side::Side(const Problem& problem, Layout layout)
    : layout_(std::move(layout)),
      precision_(problem.precision),
      members_(problem.members()),
      rows_(problem.points() / problem.axes.back().length) {
  const bool in_place = problem.in_place;
  const Size shift = problem.offset * (in_place ? problem.input() : layout_).element_bytes;
  // The harness's arrays are whole words. A 16-bit real may leave half a word at either end.
  constexpr Size word_bytes = 4;
  const Size skew = shift % word_bytes;
  array_shift_ = shift - skew;
  array_bytes_ =
      round_up(skew + (in_place ? problem.array_bytes() : layout_.span_bytes()), word_bytes);
  first_byte_ = skew + (in_place ? problem.leading_bytes() : layout_.leading_bytes());
}

bool Side::fills_array() const {
  return layout_.is_dense() && layout_.span_bytes() == array_bytes_;
}

Run Side::run_at(Size number) const {
  const Size line = number / row_length();
  return {line / rows_, line % rows_, number % row_length(), 1};
}

Size Side::number(const Run& run) const {
  return (run.member * rows_ + run.row) * row_length() + run.begin;
}

Size Side::place(const Run& run) const {
  const auto leading = std::span(layout_.axes).first(layout_.axes.size() - 1);
  return place_of(layout_.batch, run.member) + place_of(leading, run.row) +
         run.begin * row_stride();
}

void Side::read(const std::byte* memory, const Run& run, Value* values) const {
  with_stored_type(precision_, [&]<class Real>(Real) {
    const auto* from = reinterpret_cast<const Real*>(memory + byte_offset(run));
    const bool is_complex = layout_.is_complex;
    const Size step = row_stride() * (is_complex ? 2 : 1);
    for (Size i = 0; i < run.count; ++i) {
      values[i] = {from[i * step], is_complex ? from[i * step + 1] : Real{}};
    }
  });
}

void Side::write(std::byte* memory, const Run& run, const Value* values) const {
  with_stored_type(precision_, [&]<class Real>(Real) {
    auto* to = reinterpret_cast<Real*>(memory + byte_offset(run));
    const bool is_complex = layout_.is_complex;
    const Size step = row_stride() * (is_complex ? 2 : 1);
    for (Size i = 0; i < run.count; ++i) {
      to[i * step] = rounded_to<Real>(values[i].real());
      if (is_complex) {
        to[i * step + 1] = rounded_to<Real>(values[i].imag());
      }
    }
  });
}

void Side::for_each_run(const Visit& visit) const {
  const Size length = row_length();
  const Size runs_in_row = divide_up(length, longest_run);
#pragma omp parallel if (members_ * rows_ * length >= threaded_elements)
  {
    std::vector<Value> scratch(std::min(length, longest_run));
#pragma omp for schedule(static)
    for (Size index = 0; index < members_ * rows_ * runs_in_row; ++index) {
      const Size line = index / runs_in_row;
      const Size begin = index % runs_in_row * longest_run;
      visit({line / rows_, line % rows_, begin, std::min(longest_run, length - begin)},
            scratch.data());
    }
  }
}

std::optional<Size> Side::find(const Search& search) const {
  const Size none = layout_.count();
  std::atomic<Size> first = none;
  for_each_run([&](const Run& run, Value* scratch) {
    Size lowest = first.load(std::memory_order_relaxed);
    const Size i = number(run) < lowest ? search(run, scratch) : run.count;
    while (i < run.count && number(run) + i < lowest &&
           !first.compare_exchange_weak(lowest, number(run) + i)) {
    }
  });
  return first < none ? std::optional<Size>(first) : std::nullopt;
}

}  // namespace fftarena::fft
