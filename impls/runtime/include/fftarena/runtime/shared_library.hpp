#pragma once

// Libraries that are loaded at run time: NVIDIA's, and the peers.

#include <dlfcn.h>

#include <filesystem>
#include <string>

namespace fftarena {

/// Stays loaded for the life of the process.
class SharedLibrary {
 public:
  /// A name without a folder is looked for as the system's loader does. Throws that loader's error.
  explicit SharedLibrary(const std::filesystem::path& file, int flags = RTLD_NOW | RTLD_LOCAL);

  /// Where it was found.
  [[nodiscard]] std::filesystem::path file() const;

  /// Null unless this very file defines the symbol. The libraries that it depends on do not count.
  [[nodiscard]] void* find(const std::string& symbol) const;

  /// Throws if there is none.
  template <class Function>
  [[nodiscard]] Function* function(const std::string& name) const {
    void* address = find(name);
    if (address == nullptr) {
      refuse("it has no function " + name);
    }
    return reinterpret_cast<Function*>(address);
  }

  /// Throws "cannot use FILE: cause".
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  void* handle_;
};

/// Loads a library that another one will ask for by name and would not find, if it is there. If it
/// is needed and does not load, the other one's error names it.
void preload(const std::filesystem::path& pattern);

/// The first file that matches, or an empty path. Only the last part may have wildcards.
std::filesystem::path find_file(const std::filesystem::path& pattern);

/// The same among Python packages: in the installation's peers/, and then in the folders of
/// FFTARENA_PACKAGES, which the wheel's command sets to its Python's.
std::filesystem::path find_in_packages(const std::filesystem::path& pattern);

/// The installation's lib/, wherever it has been moved to.
std::filesystem::path library_folder();

/// Empty if it is not set.
std::string environment_variable(const std::string& name);

}  // namespace fftarena
