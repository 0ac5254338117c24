#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/table.hpp>
#include "harness/cli/commands.hpp"
#include "harness/run/catalogue.hpp"

namespace fftarena {
namespace {

std::string or_unavailable(const std::string& reason, const std::string& text) {
  return reason.empty() ? text : "unavailable: " + reason;
}

std::string describe(const Setting& setting) {
  std::vector<std::string> values = setting.choices;
  if (setting.maximum > 0) {
    values.emplace_back("N");
  }
  if (setting.takes_fractions) {
    values.emplace_back("FRACTION");
  }
  return fmt::format("  [{}={}] {} (default: {})", setting.name, fmt::join(values, "|"),
                     setting.description, setting.default_value);
}

std::string describe(const Strings& details) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : details) {
    if (key == "name") {
      parts.insert(parts.begin(), value);
    } else {
      parts.push_back(fmt::format("{} {}", key, value));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

ExitCode list_command(const Additions& additions, bool as_json) {
  const Catalogue catalogue = survey(additions);
  if (as_json) {
    fmt::print("{}\n", to_text(catalogue_json(catalogue), 2));
    return ExitCode::success;
  }
  Table suites({"suite", ""}, "<<");
  for (const KnownSuite& known : catalogue.suites) {
    suites.add({known.name,
                or_unavailable(known.reason, known.suite ? known.suite->info().description : "")});
  }
  Table devices({"device", ""}, "<<");
  for (const KnownDevice& known : catalogue.devices) {
    devices.add({known.name, or_unavailable(known.reason, describe(known.details))});
  }
  Table variants({"suite", "variant", "role", ""}, "<<<<");
  for (const KnownVariant& known : catalogue.variants) {
    variants.add(
        {known.suite, known.name, known.role, or_unavailable(known.reason, known.description)});
    if (known.reason.empty()) {
      for (const Setting& setting : known.settings) {
        variants.add({"", "", "", describe(setting)});
      }
    }
  }
  fmt::print("{}\n{}\n{}", suites.text(), devices.text(), variants.text());
  return ExitCode::success;
}

}  // namespace fftarena
