#include "suites/fft/side.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>

namespace fftarena::fft {
namespace {

constexpr Size threaded_elements = Size{1} << 15;

/// Where the element at a position in C order lies.
Size place_of(std::span<const Dimension> dimensions, Size position) {
  Size place = 0;
  for (std::size_t i = dimensions.size(); i-- > 0;) {
    place += position % dimensions[i].length * dimensions[i].stride;
    position /= dimensions[i].length;
  }
  return place;
}

}  // namespace

Side::Side(const Problem& problem, Layout layout)
    : layout_(std::move(layout)),
      precision_(problem.precision),
      interleaved_(problem.interleaved),
      members_(problem.members()),
      rows_(problem.points() / problem.axes.back().length) {}

Size Side::number(const Run& run) const {
  return (run.member * rows_ + run.row) * row_length() + run.begin;
}

Size Side::place(const Run& run) const {
  const auto leading = std::span(layout_.axes).first(layout_.axes.size() - 1);
  return place_of(layout_.batch, run.member) + place_of(leading, run.row) +
         run.begin * row_stride();
}

std::vector<Dimension> Side::file_dimensions() const {
  auto dimensions = layout_.dimensions();
  if (interleaved_) {
    std::ranges::rotate(dimensions, dimensions.begin() + std::ssize(layout_.batch));
  }
  return dimensions;
}

Shape Side::file_shape() const {
  Shape shape;
  for (const Dimension& dimension : file_dimensions()) {
    shape.push_back(dimension.length);
  }
  return shape;
}

Size Side::file_position(Size number) const {
  const Size member_size = rows_ * row_length();
  return interleaved_ ? number % member_size * members_ + number / member_size : number;
}

std::vector<Size> Side::file_index(Size number) const {
  return unravel(file_position(number), file_shape());
}

void Side::read(const std::byte* memory, const Run& run, Value* values) const {
  with_real_type(precision_, [&]<class Real>(Real) {
    const auto* from = reinterpret_cast<const Real*>(memory + place(run) * layout_.element_bytes);
    const bool is_complex = layout_.is_complex;
    const Size step = row_stride() * (is_complex ? 2 : 1);
    for (Size i = 0; i < run.count; ++i) {
      values[i] = {from[i * step], is_complex ? from[i * step + 1] : 0};
    }
  });
}

void Side::write(std::byte* memory, const Run& run, const Value* values) const {
  with_real_type(precision_, [&]<class Real>(Real) {
    auto* to = reinterpret_cast<Real*>(memory + place(run) * layout_.element_bytes);
    const bool is_complex = layout_.is_complex;
    const Size step = row_stride() * (is_complex ? 2 : 1);
    for (Size i = 0; i < run.count; ++i) {
      to[i * step] = static_cast<Real>(values[i].real());
      if (is_complex) {
        to[i * step + 1] = static_cast<Real>(values[i].imag());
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

void Side::save(const std::byte* memory, const std::filesystem::path& file) const {
  const auto dimensions = file_dimensions();
  const Size bytes = layout_.element_bytes;
  const auto fill = [&](Size first, Size count, std::byte* to) {
#pragma omp parallel for if (count >= threaded_elements)
    for (Size i = 0; i < count; ++i) {
      std::memcpy(to + i * bytes, memory + place_of(dimensions, first + i) * bytes, bytes);
    }
  };
  write_npy(file, file_shape(), precision_, layout_.is_complex, fill);
}

}  // namespace fftarena::fft
