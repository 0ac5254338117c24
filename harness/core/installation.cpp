#include "harness/core/installation.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include <fftarena/runtime/shared_library.hpp>

#include "harness/core/json.hpp"

namespace fftarena {
namespace {

Json read_json(const std::filesystem::path& path) {
  Json value = Json::parse(std::ifstream(path), nullptr, false);
  if (!value.is_object()) {
    throw UsageError("the installation is damaged: cannot read " + path.string());
  }
  return value;
}

Registry open_module(const std::filesystem::path& file) {
  // RTLD_LOCAL: one module's symbols never stand in for another's.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string cause = dlerror();
    // Then its version cannot be asked. Mangled names have the namespace after its length.
    const bool lacks_ours =
        cause.find("8fftarena", cause.find("undefined symbol")) != std::string::npos;
    throw std::runtime_error(
        lacks_ours ? fmt::format("it needs what interface version {} lacks; build it again against "
                                 "this installation ({})",
                                 interface_version, cause)
                   : cause);
  }
  const auto version = reinterpret_cast<int (*)()>(dlsym(library, "fftarena_interface_version"));
  const auto enter = reinterpret_cast<void (*)(Registry&)>(dlsym(library, "fftarena_register"));
  if (version == nullptr || enter == nullptr) {
    throw std::runtime_error("it has no FFTARENA_MODULE entry point");
  }
  if (version() != interface_version) {
    throw std::runtime_error(
        fmt::format("it was built for interface version {}, and this program has version {}; build "
                    "it again against this installation",
                    version(), interface_version));
  }
  Registry registry;
  enter(registry);
  return registry;
}

}  // namespace

std::filesystem::path installation_root() {
  return library_folder().parent_path();
}

Strings build_facts() {
  return read_json(installation_root() / "share/fftarena/build.json").get<Strings>();
}

std::string python_interpreter() {
  if (std::string chosen = environment_variable("FFTARENA_PYTHON"); !chosen.empty()) {
    return chosen;
  }
  const std::string own = installation_root() / "share/fftarena/python/bin/python3";
  for (const std::string& found : {own, build_facts()["python"]}) {
    if (access(found.c_str(), X_OK) == 0) {
      return found;
    }
  }
  return "python3";
}

std::filesystem::path python_package() {
  // A wheel's package is the whole installation.
  const std::filesystem::path root = installation_root();
  return exists(root / "__init__.py") ? root : root / "lib/python/fftarena";
}

std::vector<Manifest> installed_modules() {
  std::vector<Manifest> modules;
  for (const auto& entry :
       std::filesystem::directory_iterator(installation_root() / "lib/fftarena")) {
    if (entry.path().extension() == ".json") {
      const Json manifest = read_json(entry.path());
      const std::string extension = manifest.value("extension", ".so");
      modules.push_back({.file = std::filesystem::path(entry.path()).replace_extension(extension),
                         .kind = manifest.at("kind"),
                         .suite = manifest.at("suite"),
                         .provides = manifest.at("provides"),
                         .device = manifest.value("device", ""),
                         .option = manifest.value("option", ""),
                         .help = manifest.value("help", ""),
                         .finds = manifest.value("finds", std::vector<std::string>()),
                         .csv_phases = manifest.value("csv_phases", std::vector<std::string>()),
                         .left_out = manifest.at("left_out")});
    }
  }
  std::ranges::sort(modules, {}, &Manifest::file);
  return modules;
}

Registry load_module(const std::filesystem::path& file) {
  // Never destroyed: at exit, a module's own statics may be gone before its objects are.
  static auto& loaded = *new std::map<std::filesystem::path, Registry>;
  auto found = loaded.find(file);
  if (found == loaded.end()) {
    found = loaded.emplace(file, open_module(file)).first;
  }
  return found->second;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

}  // namespace fftarena
