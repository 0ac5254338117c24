#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/table.hpp>
#include <fftarena/text.hpp>
#include "harness/cli/commands.hpp"
#include "harness/core/installation.hpp"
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

void narrow_to(Catalogue& catalogue, const std::string& suite) {
  std::vector<std::string> names;
  std::ranges::transform(catalogue.suites, std::back_inserter(names), &KnownSuite::name);
  std::erase_if(catalogue.suites, [&](const KnownSuite& known) { return known.name != suite; });
  std::erase_if(catalogue.variants,
                [&](const KnownVariant& known) { return known.suite != suite; });
  if (catalogue.suites.empty()) {
    throw UsageError(fmt::format("there is no suite '{}'{}; there are {}", suite,
                                 suggestion(suite, names), fmt::join(names, ", ")));
  }
}

}  // namespace

std::string notation_help(const KnownSuite& known) {
  const SuiteInfo info = known.suite ? known.suite->info() : SuiteInfo();
  if (info.notation.empty()) {
    return "";
  }
  const std::size_t width = std::min<std::size_t>(output_width(), 100);
  Table examples({"", "for example", ""}, "<<<");
  for (const auto& [text, meaning] : info.examples) {
    examples.add({"", text, meaning});
  }
  return wrapped(printable(fmt::format("Cases of {}: {}", known.name, info.notation)), width, 2) +
         (info.examples.empty() ? "" : examples.text(width));
}

ExitCode list_command(const RunOptions& options, bool as_json) {
  const std::string& suite = options.suite;
  Catalogue catalogue = survey(options);
  if (!suite.empty()) {
    narrow_to(catalogue, suite);
  }
  if (as_json) {
    print(to_text(catalogue_json(catalogue), 2) + '\n');
    return ExitCode::success;
  }
  Table suites({"suite", ""}, "<<");
  for (const KnownSuite& known : catalogue.suites) {
    suites.add({known.name,
                or_unavailable(known.reason, known.suite ? known.suite->info().description : "")});
  }
  const std::string cuda_code = build_facts()["cuda"];
  Table devices({"device", ""}, "<<");
  for (const KnownDevice& known : catalogue.devices) {
    devices.add({known.name, or_unavailable(known.reason, describe(known.details))});
    if (known.name == "cuda" && !cuda_code.empty()) {
      devices.add({"", "this build has " + cuda_code});
    }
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
  print(fmt::format("{}\n{}\n{}", suites.text(), devices.text(), variants.text()));
  if (const std::string help = suite.empty() ? "" : notation_help(catalogue.suites.front());
      !help.empty()) {
    print('\n' + help);
  }
  return ExitCode::success;
}

}  // namespace fftarena
