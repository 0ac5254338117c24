#include "harness/tests/fuzz/suite_targets.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include <fftarena/text.hpp>

#include "harness/core/npy_header.hpp"
#include "harness/run/catalogue.hpp"
#include "harness/run/request.hpp"

namespace fftarena::fuzz {
namespace {

constexpr Size max_array_bytes = 64 * kibibyte;

const Suite& suite_named(const std::string& name) {
  static const std::vector<KnownSuite> suites = installed_suites();
  const auto found = std::ranges::find(suites, name, &KnownSuite::name);
  require(found != suites.end() && found->suite, "the suite is available");
  return *found->suite;
}

SuiteContext default_context(const Suite& suite) {
  return {.options = Settings(option_values({}, suite.info().options))};
}

std::vector<Case> checked_cases(const Suite& suite, const std::string& text,
                                const SuiteContext& context) {
  auto cases = suite.resolve(text, {}, context);
  for (const Case& first : cases) {
    require(first.host_bytes >= 0, first.key + " needs a sane amount of memory");
    require_accepted(first.key, [&] {
      const Case again = suite.resolve(first.key, {first.precision}, context).at(0);
      require(!suite.sweep(first.key) && again.key == first.key,
              first.key + " is its own spelling, and not " + again.key);
      require(again.host_bytes == first.host_bytes, first.key + " is the same problem again");
    });
  }
  return cases;
}

template <class Real>
std::string bytes_of(long double value) {
  const auto rounded = static_cast<Real>(value);
  return {reinterpret_cast<const char*>(&rounded), sizeof(Real)};
}

/// A word that is no number stands for its own bytes, so that every bit pattern can come about.
std::string scalar_bytes(const std::string& word, const std::string& type) {
  char* end = nullptr;
  const long double value = std::strtold(word.c_str(), &end);
  if (end == word.c_str()) {
    return word;
  }
  if (type == "<f4" || type == "<c8") {
    return bytes_of<float>(value);
  }
  // The rest of a long double is padding, which may hold anything.
  return type == "<f16" || type == "<c32"
             ? bytes_of<long double>(value).replace(10, std::string::npos, 6, '\0')
             : bytes_of<double>(value);
}

std::string array_file(const std::string& description) {
  Texts words = split(description, ' ');
  words.resize(std::max<std::size_t>(words.size(), 4));
  Shape shape;
  for (const std::string& length : words[2].empty() ? Texts{} : split(words[2], ',')) {
    shape.push_back(parse_size(length));
  }
  std::string header = format_npy_header(words[0], shape);
  if (words[1] == "F") {
    header.replace(header.rfind("False"), 5, "True ");
  }
  std::string values;
  for (std::size_t i = 3; i < words.size(); ++i) {
    values += scalar_bytes(words[i], words[0]);
  }
  while (!values.empty() && std::ssize(values) < max_array_bytes) {
    values += values;
  }
  return header + values;
}

}  // namespace

Target case_target(const std::string& suite, const Texts& more_seeds) {
  const auto seeds = [=] {
    std::set<std::string> all(more_seeds.begin(), more_seeds.end());
    for (const char* preset : {"quick", "ci", "headline"}) {
      for (const PresetEntry& entry : suite_named(suite).preset(preset)) {
        all.insert(entry.case_text);
      }
    }
    return Texts(all.begin(), all.end());
  };
  const auto run = [=](std::string_view input) {
    const Suite& found = suite_named(suite);
    const std::string text(input);
    const Sweep sweep =
        found.sweep(text).value_or(Sweep{1, [&](Size) { return std::string(text); }});
    require(sweep.count > 0, "a sweep has cases");
    for (const Size index : std::set<Size>{0, sweep.count / 2, sweep.count - 1}) {
      checked_cases(found, sweep.at(index), default_context(found));
    }
  };
  return {seeds, run};
}

Target array_target(const std::string& suite, Size small_bytes, const std::vector<Texts>& seeds,
                    const VariantBase* taker) {
  Texts inputs(seeds.size());
  std::ranges::transform(seeds, inputs.begin(), joined_parts);
  const auto run = [=](std::string_view input) {
    const Suite& found = suite_named(suite);
    const Texts names = found.info().input_names;
    const Texts parts = parts_of(input, 1 + names.size());
    SuiteContext context = default_context(found);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!parts[i + 1].empty()) {
        context.inputs[names[i]] = scratch_file(names[i] + ".npy", array_file(parts[i + 1]));
      }
    }
    const Case problem = checked_cases(found, parts[0], context).at(0);
    if (problem.host_bytes <= small_bytes) {
      const auto workload = found.workload(problem.key, problem.precision, context);
      std::ignore = workload->facts();
      if (taker == nullptr || !workload->refusal(*taker, {})) {
        workload->prepare();
      }
    }
  };
  return {[=] { return Texts(inputs); }, run, 500};
}

}  // namespace fftarena::fuzz
