#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <fftarena/variant.hpp>

namespace fftarena {

class Suite;

/// Changes whenever a module has to be compiled again to work with this program.
inline constexpr int interface_version = 10;

/// A module's entry point adds its variants, suites and devices here.
class Registry {
 public:
  /// Throws, with the cause, where the machine has no such device.
  using DeviceFactory = std::function<std::unique_ptr<Device>()>;

  /// Makes a variant from the library files that the user gives to the module's own option, such as
  /// `--fftw-library`. Each such variant gets its own worker, which loads the suite first.
  /// There are no files for a name that the manifest lists under "finds": the loader looks for
  /// them.
  using Loader = std::function<std::shared_ptr<const VariantBase>(
      const std::string& name, const std::vector<std::string>& files)>;

  void add(std::shared_ptr<const VariantBase> variant) { variants_.push_back(std::move(variant)); }
  void add_suite(std::shared_ptr<const Suite> suite) { suites_.push_back(std::move(suite)); }
  void add_device(const std::string& name, DeviceFactory open) { devices_[name] = std::move(open); }
  void set_loader(Loader loader) { loader_ = std::move(loader); }

  [[nodiscard]] const auto& variants() const { return variants_; }
  [[nodiscard]] const auto& suites() const { return suites_; }
  [[nodiscard]] const auto& devices() const { return devices_; }
  [[nodiscard]] const Loader& loader() const { return loader_; }

 private:
  std::vector<std::shared_ptr<const VariantBase>> variants_;
  std::vector<std::shared_ptr<const Suite>> suites_;
  std::map<std::string, DeviceFactory> devices_;
  Loader loader_;
};

}  // namespace fftarena

/// A module's entry point: `FFTARENA_MODULE(registry) { registry.add(...); }`
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a parameter
#define FFTARENA_MODULE(registry)                                                      \
  extern "C" __attribute__((visibility("default"))) int fftarena_interface_version() { \
    return ::fftarena::interface_version;                                              \
  }                                                                                    \
  extern "C" __attribute__((visibility("default"))) void fftarena_register(            \
      ::fftarena::Registry& registry)
// NOLINTEND(bugprone-macro-parentheses)
