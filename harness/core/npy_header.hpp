#pragma once

#include <string>
#include <string_view>

#include <fftarena/npy.hpp>

namespace fftarena {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  /// NumPy's type string, such as "<c8".
  std::string type;
  bool fortran_order = false;
  Shape shape;
  Size data_offset = 0;
};

/// Reads the header at the start of a file's contents. Throws UsageError.
NpyHeader parse_npy_header(std::string_view file);

/// A version 1 header for C order, padded as NumPy pads it.
std::string format_npy_header(const std::string& type, const Shape& shape);

}  // namespace fftarena
