#pragma once

// What `--input` names as an array. Any format but .npy is converted to that, by
// the Python tool read_array.

#include <optional>
#include <string>
#include <vector>

#include <fftarena/python_tool.hpp>

namespace fftarena {

struct ArrayLocation {
  /// One file, or BART's .cfl and then its .hdr.
  std::vector<std::string> files;
  /// The NAME of FILE:NAME.
  std::optional<std::string> name;
};

/// Empty if there is no such file. A file whose own name has a colon is taken first.
std::optional<ArrayLocation> locate_array(const std::string& argument);

/// The array as a .npy file. A process converts each argument once. Throws with the cause.
MappedFile read_as_npy(const std::string& argument);

/// The result of that conversion, if there was one. The process then forgets it.
std::optional<MappedFile> take_converted_array(const std::string& argument);

}  // namespace fftarena
