#include "harness/run/request.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/text.hpp>

#include "harness/core/array_file.hpp"
#include "harness/core/console.hpp"
#include "harness/run/case_file.hpp"
#include "harness/run/selection.hpp"

namespace fftarena {
namespace {

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::ranges::find(range, value) != range.end();
}

std::vector<const KnownSuite*> chosen_suites(const RunOptions& options,
                                             const Catalogue& catalogue) {
  std::vector<const KnownSuite*> chosen;
  std::vector<std::string> names;
  for (const KnownSuite& suite : catalogue.suites) {
    names.push_back(suite.name);
    if (options.suite.empty() || suite.name == options.suite) {
      chosen.push_back(&suite);
    }
  }
  if (chosen.empty()) {
    throw UsageError(fmt::format("there is no suite '{}'{}. The suite comes before the cases: {}",
                                 options.suite, suggestion(options.suite, names),
                                 fmt::join(names, ", ")));
  }
  if (options.suite.empty() && !options.inputs.empty()) {
    throw UsageError("--input needs a suite, as in: fftarena run fft --input data.npy");
  }
  if (options.suite.empty() && !options.case_files.empty()) {
    throw UsageError("--cases needs a suite, as in: fftarena run fft --cases sizes.txt");
  }
  return chosen;
}

/// A file whose own name holds '=' is still a file, unless it starts with an input's name.
Strings named_inputs(const std::vector<std::string>& arguments, const SuiteInfo& suite) {
  Strings inputs;
  for (const std::string& argument : arguments) {
    if (suite.input_names.empty()) {
      throw UsageError(fmt::format("the suite {} takes no --input", suite.name));
    }
    const auto equals = argument.find('=');
    std::string name = suite.input_names.front();
    std::string file = argument;
    if (equals != std::string::npos && contains(suite.input_names, argument.substr(0, equals))) {
      name = argument.substr(0, equals);
      file = argument.substr(equals + 1);
    } else if (equals != std::string::npos && !locate_array(argument)) {
      throw UsageError(fmt::format(
          "'{}' is no file, and the suite {} has no input '{}'{}; it has {}", argument, suite.name,
          argument.substr(0, equals), suggestion(argument.substr(0, equals), suite.input_names),
          fmt::join(suite.input_names, ", ")));
    }
    if (!inputs.emplace(name, file).second) {
      throw UsageError(fmt::format("the input '{}' is given twice", name));
    }
  }
  return inputs;
}

std::vector<Selector> selectors_of(const RunOptions& options) {
  auto selectors = parse_selectors(options.variants);
  if (options.race) {
    const bool takes_all = only_excludes(selectors);
    std::ranges::for_each(selectors, [](Selector& selector) { selector.any_build = true; });
    if (takes_all) {
      selectors.push_back({.glob = "*", .settings = {}, .excludes = false, .any_build = true});
    }
  }
  return selectors;
}

class RequestReader {
 public:
  RequestReader(const RunOptions& options, const Catalogue& catalogue)
      : options_(options), catalogue_(catalogue), selectors_(selectors_of(options)) {
    for (const KnownVariant& variant : catalogue.variants) {
      if (chooses(selectors_, variant.name)) {
        chosen_names_.insert(variant.name);
      }
    }
    for (const std::string& list : options.precisions) {
      for (const std::string& name : split(list, ',')) {
        precisions_.push_back(parse_precision(name));
      }
    }
  }

  Request read() {
    const auto suites = chosen_suites(options_, catalogue_);
    for (const Selector& selector : selectors_) {
      check_selector(selector);
    }
    for (const KnownVariant& variant : catalogue_.variants) {
      // Naming a library is asking for it, unless --variant says otherwise.
      if (!only_excludes(selectors_) || !chosen_names_.contains(variant.name) ||
          !is_in_play(variant)) {
        continue;
      }
      if (!variant.files.empty()) {
        require(variant);
      } else if (variant.is_misconfigured) {
        complain(variant.name + " is left out: " + variant.reason);
      }
    }
    for (const KnownSuite* suite : suites) {
      if (suite->suite) {
        add_suite(*suite);
      } else if (!options_.suite.empty()) {
        request_.missing.push_back(
            fmt::format("the suite {} is unavailable: {}", suite->name, suite->reason));
      }
    }
    return std::move(request_);
  }

 private:
  [[nodiscard]] bool is_in_play(const KnownVariant& variant) const {
    return options_.suite.empty() || variant.suite == options_.suite;
  }

  void require(const KnownVariant& variant) {
    if (!variant.reason.empty()) {
      request_.missing.push_back(variant.name + " is unavailable: " + variant.reason);
    }
  }

  void check_selector(const Selector& selector) {
    std::vector<std::string> names;
    bool matched = false;
    for (const KnownVariant& variant : catalogue_.variants) {
      if (!is_in_play(variant) || (selector.any_build && variant.build.empty())) {
        continue;
      }
      const std::string name =
          variant.name.substr(0, selector.any_build ? variant.name.rfind('@') : std::string::npos);
      if (!contains(names, name)) {
        names.push_back(name);
      }
      if (selector.matches(variant.name)) {
        matched = true;
        if (selector.is_full_name() && chosen_names_.contains(variant.name)) {
          require(variant);
        }
      }
    }
    if (names.empty() && selector.any_build) {
      throw UsageError("the two builds have no variant" +
                       (options_.suite.empty() ? "" : " of the suite " + options_.suite));
    }
    if (!matched) {
      throw UsageError(fmt::format("no variant matches '{}'{}; there are {}", selector.glob,
                                   suggestion(selector.glob, names), fmt::join(names, ", ")));
    }
  }

  /// A preset's list of variants restricts those that ship with it, never the user's own.
  [[nodiscard]] std::vector<Entry> entries(const std::string& suite,
                                           const std::string& preset_variants) const {
    const auto preset = parse_selectors({preset_variants.empty() ? "*" : preset_variants});
    const bool user_chose = !only_excludes(selectors_);
    auto chosen = select_entries(catalogue_, suite, user_chose ? selectors_ : preset);
    if (!user_chose) {
      for (const Entry& entry : select_entries(catalogue_, suite, {})) {
        if (catalogue_.variant(suite, entry.name).from_user &&
            std::ranges::count(chosen, entry.label, &Entry::label) == 0) {
          chosen.push_back(entry);
        }
      }
    }
    std::erase_if(chosen, [&](const Entry& entry) {
      const bool allowed =
          chooses(preset, entry.name) || catalogue_.variant(suite, entry.name).from_user;
      return !allowed || !chosen_names_.contains(entry.name);
    });
    return chosen;
  }

  void add_suite(const KnownSuite& known) {
    const SuiteInfo info = known.suite->info();
    std::vector<Precision> precisions = precisions_;
    const auto lacks = [&](Precision precision) {
      return precision_traits(precision).is_half() && !info.has_half_precision;
    };
    if (std::erase_if(precisions, lacks) > 0 && !options_.suite.empty()) {
      throw UsageError(fmt::format("the suite {} has neither f16 nor bf16", known.name));
    }
    if (precisions.empty() && !precisions_.empty()) {
      return;
    }
    const RunSettings run{.timed = options_.timed,
                          .save_output = options_.save_output,
                          .flush_cache = !options_.no_flush,
                          .strict = options_.strict,
                          .executions = options_.executions,
                          .threads = options_.threads,
                          .seed = options_.seed,
                          .time_budget = options_.time_budget,
                          .inputs = named_inputs(options_.inputs, info),
                          .suite_options = option_values(options_.suite_options, info.options)};
    std::map<std::string, std::shared_ptr<const TaskTemplate>> prototypes;
    const auto prototype = [&](const std::string& variants) {
      auto& found = prototypes[variants];
      if (!found) {
        const CaseTask task{.suite = known.name,
                            .suite_module = known.module,
                            .audit = options_.audit,
                            .entries = entries(known.name, variants),
                            .run = run};
        found = std::make_shared<TaskTemplate>(TaskTemplate{known.suite, task, precisions});
      }
      return found;
    };

    auto& items = request_.items;
    for (const std::string& text : options_.cases) {
      items.push_back({prototype(""), text});
    }
    for (const std::string& file : options_.case_files) {
      for (const TextLine& line : read_case_file(file)) {
        items.push_back({prototype(""), line.text, line.origin});
      }
    }
    if (!options_.cases.empty() || !options_.case_files.empty()) {
      return;
    }
    if (!run.inputs.empty()) {
      if (!options_.preset.empty()) {
        throw UsageError("a preset takes no --input; name the cases that the files are for");
      }
      items.push_back({prototype(""), ""});
      return;
    }
    for (const PresetEntry& entry :
         known.suite->preset(options_.preset.empty() ? "quick" : options_.preset)) {
      items.push_back(
          {prototype(entry.variants), entry.case_text, "", entry.precisions, true, entry.threads});
    }
  }

  const RunOptions& options_;
  const Catalogue& catalogue_;
  std::vector<Selector> selectors_;
  std::set<std::string> chosen_names_;
  std::vector<Precision> precisions_;
  Request request_;
};

}  // namespace

Request read_request(const RunOptions& options, const Catalogue& catalogue) {
  return RequestReader(options, catalogue).read();
}

Strings option_values(const Strings& given, const std::vector<Setting>& options) {
  Strings values;
  for (const Setting& option : options) {
    const auto found = given.find(option.name);
    values[option.name] =
        found == given.end() ? option.default_value : canonical_value(option, found->second);
  }
  return values;
}

}  // namespace fftarena
