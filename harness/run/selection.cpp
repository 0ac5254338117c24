#include "harness/run/selection.hpp"

#include <fnmatch.h>

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/runtime/shared_library.hpp>
#include <fftarena/text.hpp>

namespace fftarena {
namespace {

Selector parse_selector(const std::string& text) {
  const auto malformed = [&](const char* cause) {
    return UsageError(fmt::format(
        "cannot read the variant '{}': {}. Write NAME or NAME[key=value,key=value]", text, cause));
  };
  const bool excludes = text.starts_with('!');
  const std::string_view view = std::string_view(text).substr(excludes ? 1 : 0);
  const auto open = view.find_first_of("[]");
  Selector selector{
      .glob = std::string(trim(view.substr(0, open))), .settings = {}, .excludes = excludes};
  if (selector.glob.empty()) {
    throw malformed("the name is missing");
  }
  if (open == std::string_view::npos) {
    return selector;
  }
  if (excludes) {
    throw malformed("what is left out takes no settings");
  }
  if (view[open] != '[' || view.find_first_of("[]", open + 1) != view.size() - 1 ||
      view.back() != ']') {
    throw malformed("its brackets do not match");
  }
  for (const std::string& pair : split(view.substr(open + 1, view.size() - open - 2), ',')) {
    const auto parts = split(pair, '=');
    if (parts.size() != 2) {
      throw malformed("a setting needs one '='");
    }
    if (!selector.settings.emplace(parts[0], parts[1]).second) {
      throw malformed("a setting is given twice");
    }
  }
  return selector;
}

void check_setting_names(const KnownVariant& variant, const Strings& chosen) {
  std::vector<std::string> names;
  names.reserve(variant.settings.size());
  for (const Setting& setting : variant.settings) {
    names.push_back(setting.name);
  }
  for (const auto& [name, value] : chosen) {
    if (std::ranges::find(names, name) == names.end()) {
      throw UsageError(fmt::format(
          "{} has no setting '{}'{}; it has {}", variant.name, name, suggestion(name, names),
          names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
    }
  }
}

Entry make_entry(const Catalogue& catalogue, const KnownVariant& variant, const Strings& chosen) {
  check_setting_names(variant, chosen);
  const KnownDevice* device = catalogue.device(variant.device);
  Entry entry{.name = variant.name,
              .label = variant.name,
              .role = variant.role,
              .module = variant.module,
              .device = variant.device,
              .device_module = device != nullptr ? device->module : "",
              .settings = {},
              .environment = worker_environment(variant),
              .option = variant.option,
              .files = variant.files,
              .build = variant.build};
  std::vector<std::string> changed;
  for (const Setting& setting : variant.settings) {
    const auto found = chosen.find(setting.name);
    const std::string value =
        found == chosen.end() ? setting.default_value : canonical_value(setting, found->second);
    entry.settings[setting.name] = value;
    if (value != setting.default_value) {
      changed.push_back(setting.name + "=" + value);
      if (!setting.environment_variable.empty()) {
        entry.environment[setting.environment_variable] = value;
      }
    }
  }
  if (!changed.empty()) {
    entry.label += fmt::format("[{}]", fmt::join(changed, ","));
  }
  return entry;
}

}  // namespace

Strings worker_environment(const KnownVariant& variant) {
  Strings environment = variant.environment;
  for (auto& [name, value] : environment) {
    if (const std::string users = environment_variable(name); !users.empty()) {
      value = users;
    }
  }
  return environment;
}

bool Selector::matches(const std::string& name) const {
  return fnmatch((glob + (any_build ? "@*" : "")).c_str(), name.c_str(), FNM_NOESCAPE) == 0;
}

bool Selector::is_full_name() const {
  return glob.find_first_of("*?") == std::string::npos;
}

std::vector<Selector> parse_selectors(const std::vector<std::string>& lists) {
  std::vector<Selector> selectors;
  for (const std::string& list : lists) {
    for (const std::string& item : split(list, ',')) {
      selectors.push_back(parse_selector(item));
    }
  }
  return selectors;
}

bool only_excludes(const std::vector<Selector>& selectors) {
  return std::ranges::all_of(selectors, &Selector::excludes);
}

bool chooses(const std::vector<Selector>& selectors, const std::string& name) {
  const auto any = [&](bool excludes) {
    return std::ranges::any_of(selectors, [&](const Selector& selector) {
      return selector.excludes == excludes && selector.matches(name);
    });
  };
  return !any(true) && (any(false) || only_excludes(selectors));
}

std::vector<Entry> select_entries(const Catalogue& catalogue, const std::string& suite,
                                  std::vector<Selector> selectors) {
  if (only_excludes(selectors)) {
    selectors.push_back({.glob = "*", .settings = {}});
  }
  std::vector<const KnownVariant*> chosen;
  for (const KnownVariant& variant : catalogue.variants) {
    if (variant.suite == suite && variant.reason.empty() && chooses(selectors, variant.name)) {
      chosen.push_back(&variant);
    }
  }
  std::vector<Entry> entries;
  for (const Selector& selector : selectors) {
    for (const KnownVariant* variant : chosen) {
      if (selector.matches(variant->name)) {
        Entry entry = make_entry(catalogue, *variant, selector.settings);
        if (std::ranges::find(entries, entry.label, &Entry::label) == entries.end()) {
          entries.push_back(std::move(entry));
        }
      }
    }
  }
  return entries;
}

}  // namespace fftarena
