#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <fftarena/nufft/problem.hpp>

namespace fftarena::nufft {

enum class Distribution : std::uint8_t { uniform, clustered, radial, spiral, coincident, file };

/// Of the user's coordinates: a period is 2 pi, N or 1.
enum class Units : std::uint8_t { radians, grid, cycles };

/// A case: a problem, and where its points come from.
struct Scenario {
  Problem problem = {};
  Distribution distribution = Distribution::uniform;
  Units units = Units::radians;
};

/// What the text of a case says. Files and defaults supply the rest.
struct Notation {
  std::optional<Type> type;
  std::optional<std::vector<Size>> modes;
  std::optional<Size> points;
  std::optional<Size> targets;
  std::optional<Size> batch;
  std::optional<double> tolerance;
  std::optional<Distribution> distribution;
  int sign = 1;
  Order order = Order::centred;
  std::optional<Units> units;
};

/// Throws UsageError.
Notation parse_notation(std::string_view text);

/// A case for each power of ten in a range such as `tol=1e-2..1e-6`, and for both of its ends.
/// Empty if the text has no such range. Throws UsageError.
std::vector<std::string> expand_tolerances(std::string_view text);

/// Throws UsageError for sizes past the suite's limits, within which no product of sizes overflows.
void check_sizes(const Problem& problem);

std::string to_string(Type type);
/// The canonical spelling.
std::string to_string(const Scenario& scenario);

}  // namespace fftarena::nufft
