#include "harness/worker/lookup.hpp"

#include "harness/core/installation.hpp"

namespace fftarena {

const Suite& find_suite(const std::string& name, const std::string& module) {
  const Registry registry = load_module(module);
  for (const auto& suite : registry.suites()) {
    if (suite->info().name == name) {
      return *suite;
    }
  }
  throw std::runtime_error(module + " has no suite named " + name);
}

const VariantBase& find_variant(const std::string& suite, const Entry& entry) {
  const Registry registry = load_module(entry.module);
  if (!entry.files.empty()) {
    // Never destroyed, like the modules' own variants.
    static auto& made = *new std::map<std::string, std::shared_ptr<const VariantBase>>;
    auto& variant = made[entry.name];
    if (!variant) {
      variant = registry.loader()(entry.name, entry.files);
    }
    return *variant;
  }
  const std::string suffix = entry.build.empty() ? "" : '@' + entry.build;
  for (const auto& variant : registry.variants()) {
    if (variant->suite() == suite && variant->info().name + suffix == entry.name) {
      return *variant;
    }
  }
  throw std::runtime_error(entry.module + " has no variant named " + entry.name);
}

Device* open_device(const std::string& name, const std::string& module) {
  if (name.empty()) {
    return nullptr;
  }
  // Never destroyed: at exit, the driver may be gone first.
  static auto& devices = *new std::map<std::string, std::unique_ptr<Device>>;
  auto& device = devices[name];
  if (!device) {
    device = load_module(module).devices().at(name)();
  }
  return device.get();
}

}  // namespace fftarena
