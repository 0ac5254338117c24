#pragma once

#include <fftarena/command.hpp>

namespace fftarena::nufft {

/// What the user needs.
struct Need {
  /// The relative l2 error.
  double error;
  /// For each time that the points are set.
  Size executions;
  /// The error that converting the user's points to radians adds in f32. No measurement shows it,
  /// since the reference has the converted points too.
  double f32_rounding = 0;
};

/// One variant at one tolerance.
struct Option {
  Measurement measurement;
  Precision precision;
  double tolerance;

  /// Whether the judge passed it, and its error is small enough.
  [[nodiscard]] bool meets(const Need& need) const;
  /// Of `setpts` and the executions. `span` is "execute" or "end_to_end". The judge must have
  /// passed it. An unreliable time has only its lower bound.
  [[nodiscard]] Timing total(const Need& need, const std::string& span) const;
};

struct Advice {
  /// Empty if none meets the need, or if one with an unreliable time could be the fastest.
  std::optional<Option> best;
  /// Other variants whose times are within noise of its own.
  std::vector<Option> ties;
  /// Those with such unreliable times.
  std::vector<Option> undecided;
};

Advice advise(const std::vector<Option>& options, const Need& need, const std::string& span);

/// The tolerance that a variant should try after these tries of its own, which lie a factor of
/// about 3 apart. It starts at the needed error, and ends at the loosest tolerance that meets it.
std::optional<double> next_tolerance(const std::vector<Option>& tried, const Need& need);

}  // namespace fftarena::nufft
