#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <fftarena/module.hpp>

namespace fftarena {

/// The folder that holds bin/, lib/ and share/. The build tree has the same layout.
std::filesystem::path installation_root();

/// What the build wrote down about itself in share/fftarena/build.json.
Strings build_facts();

/// For reports and Python variants: FFTARENA_PYTHON; else the installation's own Python, or the one
/// that the build found, if this machine has it; else the PATH's.
std::string python_interpreter();

/// The folder of the Python package `fftarena`.
std::filesystem::path python_package();

inline bool is_python_file(const std::string& module) {
  return module.ends_with(".py");
}

/// What the build says of a module, so that its contents have names even where it cannot load.
struct Manifest {
  std::filesystem::path file;
  /// "suite", "device" or "variants".
  std::string kind;
  std::string suite;
  std::vector<std::string> provides;
  /// The back end that its variants need; empty for the host.
  std::string device;
  /// The option, without dashes, whose NAME=FILE arguments go to the module's loader, and its help.
  std::string option;
  std::string help;
  /// The variants whose libraries that loader looks for by itself.
  std::vector<std::string> finds;
  /// For a suite: the phases that get a column in the CSV export.
  std::vector<std::string> csv_phases;
  /// Why it was not built; empty if it was.
  std::string left_out;
};

std::vector<Manifest> installed_modules();

/// Loads a module once for each process; its objects live to the end. Throws with the cause.
Registry load_module(const std::filesystem::path& file);

/// The files of the shared libraries that this process has loaded so far.
std::vector<std::string> loaded_libraries();

}  // namespace fftarena
