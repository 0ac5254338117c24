#pragma once

#include <complex>
#include <functional>
#include <optional>

#include <fftarena/fft/problem.hpp>
#include <fftarena/npy.hpp>

#include "reference/fft/projection.hpp"

namespace fftarena::fft {

using reference::Run;

/// A value of either precision, real or complex, held exactly.
using Value = std::complex<double>;

/// One side of a problem, as the suite walks it: a batch of members, each a stack of rows. An
/// element's number counts through members, rows and the last axis, whatever the strides.
class Side {
 public:
  static constexpr Size longest_run = 1024;
  /// Room for one run's values.
  using Visit = std::function<void(const Run& run, Value* scratch)>;
  /// Returns the place in the run of the first value that it looks for, or the run's count.
  using Search = std::function<Size(const Run& run, Value* scratch)>;

  Side(const Problem& problem, Layout layout);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Size members() const { return members_; }
  [[nodiscard]] Size rows() const { return rows_; }
  [[nodiscard]] Size row_length() const { return layout_.axes.back().length; }
  [[nodiscard]] Size row_stride() const { return layout_.axes.back().stride; }

  /// Of the run's first element.
  [[nodiscard]] Size number(const Run& run) const;
  /// Of the run's first element in memory, in elements.
  [[nodiscard]] Size place(const Run& run) const;

  /// As an array in a file, where an interleaved batch comes last.
  [[nodiscard]] Shape file_shape() const;
  [[nodiscard]] Size file_position(Size number) const;
  [[nodiscard]] std::vector<Size> file_index(Size number) const;

  void read(const std::byte* memory, const Run& run, Value* values) const;
  void write(std::byte* memory, const Run& run, const Value* values) const;

  /// Covers every element once, on many threads.
  void for_each_run(const Visit& visit) const;
  /// The lowest number of an element that `search` finds.
  [[nodiscard]] std::optional<Size> find(const Search& search) const;

  void save(const std::byte* memory, const std::filesystem::path& file) const;

 private:
  [[nodiscard]] std::vector<Dimension> file_dimensions() const;

  Layout layout_;
  Precision precision_;
  bool interleaved_;
  Size members_;
  Size rows_;
};

}  // namespace fftarena::fft
