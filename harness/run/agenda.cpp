#include "harness/run/agenda.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/memory.hpp>
#include <fftarena/text.hpp>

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
    throw UsageError(fmt::format("there is no suite '{}'. The suite comes before the cases: {}",
                                 options.suite, fmt::join(names, ", ")));
  }
  if (options.suite.empty() && !options.inputs.empty()) {
    throw UsageError("--input needs a suite, as in: fftarena run fft --input data.npy");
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
    std::error_code ignored;
    if (equals != std::string::npos && contains(suite.input_names, argument.substr(0, equals))) {
      name = argument.substr(0, equals);
      file = argument.substr(equals + 1);
    } else if (equals != std::string::npos && !std::filesystem::exists(argument, ignored)) {
      throw UsageError(fmt::format("'{}' is no file, and the suite {} has no input '{}'; it has {}",
                                   argument, suite.name, argument.substr(0, equals),
                                   fmt::join(suite.input_names, ", ")));
    }
    if (!inputs.emplace(name, file).second) {
      throw UsageError(fmt::format("the input '{}' is given twice", name));
    }
  }
  return inputs;
}

Strings option_values(const Strings& given, const SuiteInfo& suite) {
  Strings values;
  for (const Setting& option : suite.options) {
    const auto found = given.find(option.name);
    values[option.name] =
        found == given.end() ? option.default_value : canonical_value(option, found->second);
  }
  return values;
}

class AgendaBuilder {
 public:
  AgendaBuilder(const RunOptions& options, const Catalogue& catalogue)
      : options_(options), catalogue_(catalogue) {
    for (const std::string& list : options.variants) {
      std::ranges::move(parse_selectors(list), std::back_inserter(selectors_));
    }
    for (const std::string& list : options.precisions) {
      for (const std::string& name : split(list, ',')) {
        precisions_.push_back(parse_precision(name));
      }
    }
  }

  Agenda build() {
    const auto suites = chosen_suites(options_, catalogue_);
    for (const Selector& selector : selectors_) {
      check_selector(selector);
    }
    for (const KnownSuite* suite : suites) {
      if (suite->suite) {
        add_suite(*suite);
      } else if (!options_.suite.empty()) {
        agenda_.missing.push_back(
            fmt::format("the suite {} is unavailable: {}", suite->name, suite->reason));
      }
    }
    return std::move(agenda_);
  }

 private:
  void check_selector(const Selector& selector) {
    std::vector<std::string> names;
    bool matched = false;
    for (const KnownVariant& variant : catalogue_.variants) {
      if (!options_.suite.empty() && variant.suite != options_.suite) {
        continue;
      }
      names.push_back(variant.name);
      if (selector.matches(variant.name)) {
        matched = true;
        if (selector.is_full_name() && !variant.reason.empty()) {
          agenda_.missing.push_back(variant.name + " is unavailable: " + variant.reason);
        }
      }
    }
    if (!matched) {
      throw UsageError(fmt::format("no variant matches '{}'; there are {}", selector.glob,
                                   fmt::join(names, ", ")));
    }
  }

  /// A preset's list of variants restricts those that ship with it, never the user's plug-ins.
  [[nodiscard]] std::vector<Entry> entries(const std::string& suite,
                                           const std::string& preset_variants) const {
    auto allowed = parse_selectors(preset_variants.empty() ? "*" : preset_variants);
    for (const KnownVariant& variant : catalogue_.variants) {
      if (variant.from_plugin) {
        allowed.push_back({.glob = variant.name, .settings = {}});
      }
    }
    auto chosen = select_entries(catalogue_, suite, selectors_.empty() ? allowed : selectors_);
    std::erase_if(chosen, [&](const Entry& entry) {
      return std::ranges::none_of(allowed,
                                  [&](const Selector& s) { return s.matches(entry.name); });
    });
    return chosen;
  }

  void add_suite(const KnownSuite& known) {
    const SuiteInfo info = known.suite->info();
    const RunSettings run{.timed = options_.timed,
                          .save_output = options_.save_output,
                          .flush_cache = !options_.no_flush,
                          .threads = options_.threads,
                          .seed = options_.seed,
                          .time_budget = options_.time_budget,
                          .folder = "",
                          .inputs = named_inputs(options_.inputs, info),
                          .suite_options = option_values(options_.suite_options, info),
                          .ceilings = {}};
    const SuiteContext context{run.inputs, Settings(run.suite_options), run.seed};

    const bool from_preset = options_.cases.empty() && run.inputs.empty();
    std::vector<PresetEntry> list;
    if (from_preset) {
      list = known.suite->preset(options_.preset);
    } else if (options_.cases.empty()) {
      list.push_back({.case_text = ""});
    }
    for (const std::string& text : options_.cases) {
      list.push_back({.case_text = text});
    }

    for (const PresetEntry& item : list) {
      const auto chosen = entries(known.name, item.variants);
      for (const Case& problem : known.suite->resolve(item.case_text, precisions_, context)) {
        if (!item.precisions.empty() && !contains(item.precisions, problem.precision)) {
          continue;
        }
        // A preset's case that is too large is recorded as unsupported instead.
        if (!from_preset && problem.host_bytes > total_host_bytes()) {
          throw UsageError(
              fmt::format("{} in {} cannot fit: it needs {} of memory, and there is {}",
                          problem.key, to_string(problem.precision),
                          format_bytes(problem.host_bytes), format_bytes(total_host_bytes())));
        }
        add_job({known.name, known.module, problem.key, to_string(problem.precision), chosen, run});
      }
    }
  }

  /// Two spellings of one case must not give two records with one key.
  void add_job(Job job) {
    std::erase_if(job.entries, [&](const Entry& entry) {
      return !keys_.insert({job.suite, job.key, job.precision, entry.label}).second;
    });
    if (!job.entries.empty()) {
      agenda_.jobs.push_back(std::move(job));
    }
  }

  const RunOptions& options_;
  const Catalogue& catalogue_;
  std::vector<Selector> selectors_;
  std::vector<Precision> precisions_;
  std::set<std::array<std::string, 4>> keys_;
  Agenda agenda_;
};

}  // namespace

Agenda make_agenda(const RunOptions& options, const Catalogue& catalogue) {
  return AgendaBuilder(options, catalogue).build();
}

std::vector<std::string> repeat_command(const RunOptions& options, const Job& job,
                                        const Json& record) {
  std::vector<std::string> command{"fftarena", options.timed ? "run" : "verify", job.suite};
  std::set<std::string> precisions{job.precision};
  for (const Json& earlier : record.value("after", Json::array())) {
    precisions.insert(earlier.at("precision").get<std::string>());
    if (earlier.at("case") != job.key && earlier.at("case") != command.back()) {
      command.push_back(earlier.at("case"));
    }
  }
  command.push_back(job.key);
  const auto add = [&](const std::string& flag, const std::string& value) {
    command.insert(command.end(), {flag, value});
  };
  add("--precision", fmt::format("{}", fmt::join(precisions, ",")));
  add("--variant", record.at("variant"));
  add("--seed", std::to_string(options.seed));
  add("--threads", std::to_string(options.threads));
  for (const auto& [name, file] : job.run.inputs) {
    add("--input", fmt::format("{}={}", name, std::filesystem::absolute(file).string()));
  }
  for (const auto& [name, value] : options.suite_options) {
    add("--" + name, value);
  }
  for (const std::string& plugin : options.plugins) {
    add("--plugin", std::filesystem::absolute(plugin));
  }
  if (options.timeout != RunOptions::default_timeout) {
    add("--timeout", fmt::format("{}", options.timeout));
  }
  return command;
}

}  // namespace fftarena
