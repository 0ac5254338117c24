#include "harness/worker/lookup.hpp"

#include "harness/core/float_state.hpp"
#include "harness/core/installation.hpp"
#include "harness/worker/python.hpp"

namespace fftarena {
namespace {

/// By module, or by the name of a variant that a loader has made.
Strings& float_changes() {
  static auto& changes = *new Strings;
  return changes;
}

const std::string& loaded_unit(const Entry& entry) {
  return entry.option.empty() ? entry.module : entry.name;
}

const VariantBase& load_variant(const std::string& suite, const Entry& entry) {
  const Registry registry = load_variants(entry.module);
  if (!entry.option.empty()) {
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

}  // namespace

Registry load_variants(const std::string& module) {
  return is_python_file(module) ? load_python_file(module).registry : load_module(module);
}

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
  const VariantBase& variant = load_variant(suite, entry);
  if (const auto change = restore_float_state()) {
    float_changes().try_emplace(loaded_unit(entry), "loading its library left " + *change);
  }
  return variant;
}

std::optional<std::string> float_change_at_loading(const Entry& entry) {
  const auto found = float_changes().find(loaded_unit(entry));
  return found != float_changes().end() ? std::optional(found->second) : std::nullopt;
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
