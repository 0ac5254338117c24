#pragma once

#include <fftarena/npy.hpp>

#include "suites/fft/side.hpp"
#include "suites/fft/syntax.hpp"

namespace fftarena::fft {

/// One side of a problem as an array in a file, which holds the elements alone, in C order. An axis
/// of stride 0 has length 1 there. Elements are known by their numbers in a Side.
class FileView {
 public:
  /// `side` is &Problem::input or &Problem::output.
  FileView(const Scenario& scenario, Layout (Problem::*side)() const);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Size position(Size number) const;
  [[nodiscard]] std::vector<Size> index(Size number) const {
    return unravel(position(number), shape_);
  }

  /// NumPy has no complex type of 16 bits and no bf16, so those precisions are saved as f32.
  void save(const Side& side, const std::byte* memory, const std::filesystem::path& file) const;

 private:
  Shape shape_;
  /// The axes in the Side's order, with their strides in the file.
  std::vector<Dimension> in_file_;
  /// The axes in the file's order, with their strides in memory.
  std::vector<Dimension> in_memory_;
};

}  // namespace fftarena::fft
