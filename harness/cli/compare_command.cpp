#include <algorithm>
#include <cstdio>
#include <set>

#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/compare/pages.hpp"
#include "harness/core/text_file.hpp"
#include "harness/run/selection.hpp"

namespace fftarena {
namespace {

std::vector<Selector> selectors_without_settings(const std::vector<std::string>& lists) {
  auto selectors = parse_selectors(lists);
  if (std::ranges::any_of(selectors, [](const Selector& s) { return !s.settings.empty(); })) {
    throw UsageError("compare's --variant takes no settings; a name stands for all of them");
  }
  return selectors;
}

}  // namespace

ExitCode compare_command(const CompareOptions& options) {
  const auto selectors = selectors_without_settings(options.variants);
  std::set<std::string> names;
  const auto takes_part = [&](const std::string& variant) {
    return chooses(selectors, *names.insert(name_without_settings(variant)).first);
  };
  KnownFailures known(options.known_failures);
  const Comparison comparison =
      compare_runs(options.base, options.next, options.rules, takes_part, known);
  for (const Selector& selector : selectors) {
    const auto matches = [&](const std::string& name) { return selector.matches(name); };
    if (!selector.excludes && std::ranges::none_of(names, matches)) {
      throw UsageError(fmt::format("no variant in either run matches '{}'", selector.glob));
    }
  }

  fmt::print("{}", terminal_text(comparison));
  std::fflush(stdout);
  const auto write = [&](const std::string& file, const char* name, const auto& page) {
    if (!file.empty()) {
      write_document(file, page(comparison));
    }
    if (!options.out.empty()) {
      write_document(std::filesystem::path(options.out) / name, page(comparison));
    }
  };
  write(options.markdown, "comparison.md", markdown_page);
  write(options.junit, "comparison.xml", junit_page);
  write(options.html, "comparison.html", html_page);

  if (comparison.regressions() > 0) {
    return ExitCode::failure;
  }
  return comparison.shortfall() == nullptr ? ExitCode::success : ExitCode::nothing_judged;
}

}  // namespace fftarena
