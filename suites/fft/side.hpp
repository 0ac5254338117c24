#pragma once

#include <complex>
#include <functional>
#include <optional>
#include <span>

#include <fftarena/fft/problem.hpp>

#include "reference/fft/projection.hpp"

namespace fftarena::fft {

using reference::Run;

/// A value of any precision, real or complex, held exactly.
using Value = std::complex<double>;

/// Where the element at a position in C order lies.
Size place_of(std::span<const Dimension> dimensions, Size position);

/// One side of a problem, as the suite walks it: a batch of members, each a stack of rows. An
/// element's number counts through members, rows and the last axis, whatever the strides.
class Side {
 public:
  static constexpr Size longest_run = 1024;
  static constexpr Size threaded_elements = Size{1} << 15;
  /// Room for one run's values.
  using Visit = std::function<void(const Run& run, Value* scratch)>;
  /// Returns the place in the run of the first value that it looks for, or the run's count.
  using Search = std::function<Size(const Run& run, Value* scratch)>;

  Side(const Problem& problem, Layout layout);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] Size members() const { return members_; }
  [[nodiscard]] Size rows() const { return rows_; }
  [[nodiscard]] Size row_length() const { return layout_.axes.back().length; }
  [[nodiscard]] Size row_stride() const { return layout_.axes.back().stride; }

  /// Of the run's first element.
  [[nodiscard]] Size number(const Run& run) const;
  /// Of the run's first element in memory, in elements from the side's first. It may be negative.
  [[nodiscard]] Size place(const Run& run) const;
  /// The same, in bytes from the start of its array.
  [[nodiscard]] Size byte_offset(const Run& run) const {
    return first_byte_ + place(run) * layout_.element_bytes;
  }
  /// The run of one element.
  [[nodiscard]] Run run_at(Size number) const;

  /// The harness's array that holds this side. In place, it holds both.
  [[nodiscard]] Size array_shift() const { return array_shift_; }
  [[nodiscard]] Size array_bytes() const { return array_bytes_; }
  /// Whether its elements fill that array.
  [[nodiscard]] bool fills_array() const;

  void read(const std::byte* memory, const Run& run, Value* values) const;
  void write(std::byte* memory, const Run& run, const Value* values) const;

  /// Covers every element once, on many threads.
  void for_each_run(const Visit& visit) const;
  /// The lowest number of an element that `search` finds.
  [[nodiscard]] std::optional<Size> find(const Search& search) const;

 private:
  Layout layout_;
  Precision precision_;
  Size members_;
  Size rows_;
  Size array_shift_ = 0;
  Size array_bytes_ = 0;
  Size first_byte_ = 0;
};

}  // namespace fftarena::fft
