#include "harness/run/catalogue.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include <fftarena/text.hpp>

#include "harness/core/console.hpp"
#include "harness/core/installation.hpp"
#include "harness/core/system.hpp"
#include "harness/run/selection.hpp"
#include "harness/run/worker.hpp"

namespace fftarena {
namespace {

void add_suites(std::vector<KnownSuite>& suites, const std::string& module) {
  const Registry registry = load_module(module);
  for (const auto& suite : registry.suites()) {
    if (std::ranges::count(suites, suite->info().name, &KnownSuite::name) > 0) {
      throw UsageError("there is a suite named '" + suite->info().name + "' already");
    }
    suites.push_back({.name = suite->info().name, .module = module, .suite = suite, .reason = ""});
  }
}

/// FILE[:FILE]. A bare name is looked for here, then on LD_LIBRARY_PATH, and else left to the
/// system's loader, which would prefer this program's own libraries to those.
std::vector<std::string> library_files(const std::string& list) {
  std::error_code ignored;
  auto files = std::filesystem::exists(list, ignored) ? std::vector{list} : split(list, ':');
  const auto folders = split(":" + process_environment()["LD_LIBRARY_PATH"], ':');
  for (std::string& file : files) {
    for (const std::filesystem::path folder : folders) {
      if (!file.empty() && std::filesystem::exists(folder / file, ignored)) {
        file = std::filesystem::absolute(folder / file);
      }
      if (file.find('/') != std::string::npos) {
        break;
      }
    }
  }
  return files;
}

template <class Work>
void using_plugin(const Plugin& plugin, const Work& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format("cannot use the plug-in '{}': {}", plugin.file, error.what()));
  }
}

bool share_a_variant(const ModuleContents& first, const ModuleContents& second) {
  const auto same = [](const KnownVariant& a, const KnownVariant& b) {
    return a.suite == b.suite && a.name == b.name;
  };
  return std::ranges::find_first_of(first.variants, second.variants, same) != first.variants.end();
}

/// A misspelt name counts too, so that its error can suggest the right one.
bool may_choose(const RunOptions& options, const std::string& suite,
                const std::vector<std::string>& names) {
  const auto selectors = parse_selectors(options.variants);
  const auto is_chosen = [&](const std::string& name) { return chooses(selectors, name); };
  const auto is_near = [&](const Selector& selector) {
    return selector.excludes || !suggestion(selector.glob, names).empty();
  };
  return !options.race && (options.suite.empty() || options.suite == suite) &&
         (std::ranges::any_of(names, is_chosen) || std::ranges::any_of(selectors, is_near));
}

class Surveyor {
 public:
  explicit Surveyor(double timeout) : timeout_(timeout) {}

  void add_installed(const Manifest& manifest) {
    std::string reason = manifest.left_out;
    if (reason.empty()) {
      try {
        add(describe(manifest.file), false);
        return;
      } catch (const WorkerLost& lost) {
        reason = fmt::format("{} cannot load: {}", manifest.file.filename().string(), lost.what());
        // Unlike a library that is missing, this is no lasting state of the machine.
        if (lost.status == Status::timeout) {
          complain(reason);
        }
      } catch (const std::system_error& error) {
        if (!is_python_file(manifest.file)) {
          throw;
        }
        reason = fmt::format("{}; set FFTARENA_PYTHON to a Python", error.what());
      }
    }
    for (const std::string& name : manifest.provides) {
      if (manifest.kind == "device") {
        catalogue_.devices.push_back({name, manifest.file, {}, reason});
      } else {
        catalogue_.variants.push_back({.suite = manifest.suite,
                                       .name = name,
                                       .module = manifest.file,
                                       .device = manifest.left_out.empty() ? manifest.device : "",
                                       .reason = reason});
      }
    }
  }

  /// Plug-ins that hold the same variant are builds of one, and get names where they have none.
  void add_plugins(const std::vector<Plugin>& plugins) {
    std::map<std::string, ModuleContents> contents;
    for (const Plugin& plugin : plugins) {
      using_plugin(plugin, [&] { contents[plugin.file] = describe_alone(plugin.file); });
    }
    for (Plugin plugin : plugins) {
      const ModuleContents& own = contents.at(plugin.file);
      std::vector<std::string> twins;
      for (const Plugin& other : plugins) {
        if (other != plugin && other.build.empty() &&
            share_a_variant(own, contents.at(other.file))) {
          twins.push_back(other.file);
        }
      }
      if (plugin.build.empty() && !twins.empty()) {
        plugin.build = build_name(plugin.file, twins);
      }
      using_plugin(plugin, [&] {
        add(own, true, plugin.build);
        if (own.has_suites) {
          add_suites(catalogue_.suites, plugin.file);
        }
      });
      plugin.loaded_files = own.files;
      catalogue_.plugins.push_back(plugin);
    }
  }

  void add_library(const Manifest& manifest, const std::string& argument) {
    const auto equals = argument.find('=');
    const auto files = library_files(argument.substr(equals + 1));
    if (equals == std::string::npos || std::ranges::count(files, "") > 0) {
      throw UsageError(fmt::format("--{} takes NAME=FILE, not '{}'", manifest.option, argument));
    }
    add_loaded(manifest, argument.substr(0, equals), files);
  }

  /// A library may load others for all to see, so each is tried in a worker of its own.
  void add_loaded(const Manifest& manifest, const std::string& name,
                  const std::vector<std::string>& files) {
    claim_name(manifest.suite, name);
    try {
      const Json request = {
          {"request", "load"}, {"module", manifest.file}, {"name", name}, {"files", files}};
      add(decode<ModuleContents>(Worker({}, timeout_).request(request, "loading")), !files.empty());
    } catch (const WorkerLost& lost) {
      catalogue_.variants.push_back({.suite = manifest.suite,
                                     .name = name,
                                     .module = manifest.file,
                                     .reason = lost.what(),
                                     .from_user = !files.empty()});
    }
    catalogue_.variants.back().option = manifest.option;
    catalogue_.variants.back().files = files;
  }

  Catalogue finish() {
    for (KnownVariant& variant : catalogue_.variants) {
      if (variant.device.empty()) {
        continue;
      }
      // A missing device also explains a module that misses the driver's library.
      const KnownDevice* device = catalogue_.device(variant.device);
      if (device == nullptr) {
        variant.reason = "no back end is named " + variant.device;
      } else if (!device->reason.empty()) {
        variant.reason = device->reason;
      }
    }
    return std::move(catalogue_);
  }

 private:
  ModuleContents describe(const std::string& module) {
    const Json request = {{"request", "describe"}, {"module", module}};
    if (is_python_file(module)) {
      return decode<ModuleContents>(Worker({}, timeout_, module).request(request, "loading"));
    }
    if (!worker_) {
      worker_.emplace(Strings{}, timeout_);
    }
    try {
      return decode<ModuleContents>(worker_->request(request, "loading"));
    } catch (const WorkerLost&) {
      worker_.reset();
      throw;
    }
  }

  /// In a fresh worker, after the suites, whose libraries it may need.
  ModuleContents describe_alone(const std::string& module) {
    if (is_python_file(module)) {
      return describe(module);
    }
    worker_.reset();
    for (const KnownSuite& known : catalogue_.suites) {
      if (known.suite) {
        describe(known.module);
      }
    }
    return describe(module);
  }

  /// A user's variant takes the place of a peer of the same name that is in Python or that a
  /// loader has found. The name may have been the user's before that peer existed.
  void claim_name(const std::string& suite, const std::string& name) {
    std::erase_if(catalogue_.variants, [&](const KnownVariant& other) {
      return other.suite == suite && other.name == name && !other.from_user &&
             (is_python_file(other.module) || !other.option.empty());
    });
    if (Json::parse(to_text(name)) != name) {
      throw UsageError(fmt::format("{} cannot name a variant: it is not UTF-8", to_text(name)));
    }
    if (name.empty() || trim(name) != name || name.starts_with('!') ||
        name.find_first_of(",[]*?") != std::string::npos) {
      throw UsageError(
          fmt::format("'{}' cannot name a variant: it must not be empty, begin with !, or hold any "
                      "of , [ ] * ?",
                      name));
    }
    if (std::ranges::any_of(catalogue_.variants, [&](const KnownVariant& other) {
          return other.suite == suite && other.name == name;
        })) {
      throw UsageError(fmt::format("the suite {} already has a variant named '{}'", suite, name));
    }
  }

  void add(const ModuleContents& contents, bool from_user, const std::string& build = "") {
    std::ranges::copy(contents.devices, std::back_inserter(catalogue_.devices));
    for (KnownVariant variant : contents.variants) {
      variant.name += build.empty() ? "" : '@' + build;
      variant.from_user = from_user;
      variant.build = build;
      claim_name(variant.suite, variant.name);
      catalogue_.variants.push_back(std::move(variant));
    }
  }

  double timeout_;
  Catalogue catalogue_{.suites = installed_suites(), .devices = {}, .variants = {}, .plugins = {}};
  std::optional<Worker> worker_;
};

Json availability(const std::string& name, const std::string& reason) {
  return {{"name", name},
          {"available", reason.empty()},
          {"reason", reason.empty() ? Json() : Json(reason)}};
}

Json settings_json(const std::vector<Setting>& settings) {
  Json list = Json::array();
  for (const Setting& setting : settings) {
    list.push_back({{"name", setting.name},
                    {"default", setting.default_value},
                    {"choices", setting.choices},
                    {"maximum", setting.maximum > 0 ? Json(setting.maximum) : Json()},
                    {"takes_fractions", setting.takes_fractions},
                    {"description", setting.description}});
  }
  return list;
}

}  // namespace

const KnownDevice* Catalogue::device(const std::string& name) const {
  const auto found = std::ranges::find(devices, name, &KnownDevice::name);
  return found == devices.end() ? nullptr : &*found;
}

const KnownVariant& Catalogue::variant(const std::string& suite, const std::string& name) const {
  return *std::ranges::find_if(variants, [&](const KnownVariant& known) {
    return known.suite == suite && known.name == name;
  });
}

std::vector<KnownSuite> installed_suites() {
  std::vector<KnownSuite> suites;
  for (const Manifest& manifest : installed_modules()) {
    if (manifest.kind != "suite") {
      continue;
    }
    try {
      if (!manifest.left_out.empty()) {
        throw std::runtime_error(manifest.left_out);
      }
      add_suites(suites, manifest.file);
    } catch (const std::exception& error) {
      suites.push_back({manifest.suite, manifest.file, nullptr, error.what()});
    }
  }
  return suites;
}

Catalogue survey(const RunOptions& options) {
  const Additions& additions = options.additions;
  // What hangs as it loads is not waited for as long as a variant's work may take.
  Surveyor surveyor(std::min(options.timeout, 60.0));
  const auto modules = installed_modules();
  for (const Manifest& manifest : modules) {
    if (manifest.kind != "suite" && (!is_python_file(manifest.file) ||
                                     may_choose(options, manifest.suite, manifest.provides))) {
      surveyor.add_installed(manifest);
    }
    for (const std::string& name : manifest.finds) {
      if (may_choose(options, manifest.suite, {name})) {
        surveyor.add_loaded(manifest, name, {});
      }
    }
  }
  surveyor.add_plugins(read_plugins(additions.plugins));
  for (const Manifest& manifest : modules) {
    if (additions.libraries.contains(manifest.option)) {
      for (const std::string& argument : additions.libraries.at(manifest.option)) {
        surveyor.add_library(manifest, argument);
      }
    }
  }
  return surveyor.finish();
}

Json catalogue_json(const Catalogue& catalogue) {
  Json result = {
      {"suites", Json::array()}, {"devices", Json::array()}, {"variants", Json::array()}};
  for (const KnownSuite& known : catalogue.suites) {
    Json& suite = result["suites"].emplace_back(availability(known.name, known.reason));
    if (known.suite) {
      const SuiteInfo info = known.suite->info();
      suite.update({{"description", info.description},
                    {"inputs", info.input_names},
                    {"options", settings_json(info.options)},
                    {"libraries", known.suite->libraries()}});
    }
  }
  for (const KnownDevice& known : catalogue.devices) {
    result["devices"].emplace_back(availability(known.name, known.reason))["details"] =
        known.details;
  }
  for (const KnownVariant& known : catalogue.variants) {
    Json& variant = result["variants"].emplace_back(availability(known.name, known.reason));
    // A module that did not load has told us neither role nor device.
    const bool loaded = !known.role.empty();
    variant.update(
        {{"suite", known.suite},
         {"role", loaded ? Json(known.role) : Json()},
         {"device", loaded ? Json(known.device.empty() ? "host" : known.device) : Json()},
         {"description", known.description},
         {"settings", settings_json(known.settings)},
         {"libraries", known.libraries}});
    if (!known.vector_instructions.empty()) {
      variant["vector_instructions"] = known.vector_instructions;
    }
    if (!known.files.empty()) {
      variant["files"] = known.files;
    }
  }
  return result;
}

}  // namespace fftarena
