#include "suites/nufft/scenario.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/text.hpp>

namespace fftarena::nufft {
namespace {

// In the order of their enumerations.
const Names types{"1", "2", "3", "spread", "interp"};
const Names distributions{"uniform", "clustered", "radial", "spiral", "coincident", "file"};
const Names orders{"centred", "fft"};
const Names units{"radians", "grid", "cycles"};

constexpr int size_bits = 44;
constexpr Size largest_size = Size{1} << size_bits;

std::vector<Size> parse_modes(const std::string& text) {
  std::vector<Size> modes;
  for (const std::string& length : split(text, 'x')) {
    modes.push_back(parse_count(length, 1, size_bits));
  }
  if (modes.empty() || std::ssize(modes) > max_axes) {
    throw UsageError("it takes 1 to 3 lengths, as in 256x128");
  }
  return modes;
}

double parse_tolerance(const std::string& text) {
  const double tolerance = parse_real(text).value_or(0);
  if (std::isnan(tolerance) || tolerance <= 0 || tolerance > 0.1) {
    throw UsageError("it takes a number above 0 and up to 0.1, such as 1e-6");
  }
  return tolerance;
}

}  // namespace

Notation parse_notation(std::string_view text) {
  using Text = const std::string&;
  Notation n;
  read_keys(
      text,
      {{"type", [&](Text v) { n.type = parse_choice<Type>(v, types); }},
       {"modes", [&](Text v) { n.modes = parse_modes(v); }},
       {"points", [&](Text v) { n.points = parse_count(v, 0, size_bits); }},
       {"targets", [&](Text v) { n.targets = parse_count(v, 0, size_bits); }},
       {"tol", [&](Text v) { n.tolerance = parse_tolerance(v); }},
       {"dist", [&](Text v) { n.distribution = parse_choice<Distribution>(v, distributions); }},
       {"sign",
        [&](Text v) { n.sign = choice_number(v, {"+1", "1", "+", "-1", "-"}) < 3 ? 1 : -1; }},
       {"batch", [&](Text v) { n.batch = parse_count(v, 1, size_bits); }},
       {"order",
        [&](Text v) { n.order = parse_choice<Order>(v == "centered" ? "centred" : v, orders); }},
       {"units", [&](Text v) { n.units = parse_choice<Units>(v, units); }}});
  return n;
}

std::vector<std::string> expand_tolerances(std::string_view text) {
  std::vector<std::string> parts = split(plain_spelling(text), ',');
  const auto range = std::ranges::find_if(parts, [](const std::string& part) {
    return trim(split(part + "=", '=').front()) == "tol" && part.find("..") != std::string::npos;
  });
  if (range == parts.end()) {
    return {};
  }
  if (range->find("...") != std::string::npos) {
    throw UsageError("a range has two dots, as in tol=1e-2..1e-6");
  }
  const std::size_t dots = range->find("..");
  const auto end = [](const std::string& part) {
    return parse_notation(part).tolerance.value_or(0);
  };
  const double first = end(range->substr(0, dots));
  const double last = end("tol=" + range->substr(dots + 2));
  std::vector tolerances{first, last};
  for (int digits = 1; digits <= 17; ++digits) {
    const double power = end(fmt::format("tol=1e-{}", digits));
    if (power > std::min(first, last) && power < std::max(first, last)) {
      tolerances.push_back(power);
    }
  }
  std::ranges::sort(tolerances, {}, [&](double each) { return first > last ? -each : each; });
  std::vector<std::string> cases;
  for (const double tolerance : tolerances) {
    *range = "tol=" + format_scientific(tolerance);
    cases.push_back(fmt::format("{}", fmt::join(parts, ",")));
  }
  return cases;
}

void check_sizes(const Problem& problem) {
  double modes = 1;
  for (const Size length : problem.modes) {
    modes *= static_cast<double>(length);
  }
  const double longest = std::max(modes, static_cast<double>(problem.points + problem.targets));
  if (longest * static_cast<double>(problem.batch) > static_cast<double>(largest_size)) {
    throw UsageError(fmt::format(
        "it is too large: the modes, or the points, of all members may number 2^{} at most",
        size_bits));
  }
}

std::string to_string(Type type) {
  return std::string(name_of(type, types));
}

std::string to_string(const Scenario& scenario) {
  const Problem& problem = scenario.problem;
  return fmt::format(
      "type={},modes={},points={}{},tol={},dist={},sign={:+},batch={},order={},units={}",
      to_string(problem.type), fmt::join(problem.modes, "x"), problem.points,
      problem.type == Type::three ? fmt::format(",targets={}", problem.targets) : "",
      format_scientific(problem.tolerance), name_of(scenario.distribution, distributions),
      problem.sign, problem.batch, name_of(problem.order, orders), name_of(scenario.units, units));
}

}  // namespace fftarena::nufft
