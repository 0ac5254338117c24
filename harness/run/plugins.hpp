#pragma once

#include <string>
#include <vector>

namespace fftarena {

struct Plugin {
  /// Absolute.
  std::string file;
  /// Unless it is empty, the plug-in's variants are called NAME@BUILD.
  std::string build;
  /// Once it has been surveyed: itself, and the libraries that it brings along.
  std::vector<std::string> loaded_files = {};

  /// As `--plugin` takes it.
  [[nodiscard]] std::string argument() const { return build.empty() ? file : build + '=' + file; }
  bool operator==(const Plugin&) const = default;
};

/// From the arguments of `--plugin`, which are [BUILD=]FILE. Each comes once.
std::vector<Plugin> read_plugins(const std::vector<std::string>& arguments);

/// For one of several files that hold the same variants: those of its folders and its stem that
/// tell it from the others.
std::string build_name(const std::string& file, const std::vector<std::string>& others);

}  // namespace fftarena
