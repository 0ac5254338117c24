#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fftarena/command.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::fft {

/// One variant on one shape.
struct Option {
  Measurement measurement;
  std::vector<Size> shape;
  bool is_padded = false;
  bool is_python = false;

  [[nodiscard]] bool is_right() const { return measurement.status == "ok"; }
  /// Empty unless its answer was right.
  [[nodiscard]] std::optional<Timing> timing(const std::string& span) const;
  /// What comes once: the first plan, and what its first execution takes beyond a later one.
  [[nodiscard]] double setup_seconds() const;
};

/// Everything that was tried for one precision.
struct Trials {
  Precision precision = Precision::f32;
  std::string exact_case;
  std::vector<Option> options = {};
  /// The pairs of a variant and a shape that the time limit left out, and the variants that got
  /// none.
  Size skipped = 0;
  std::vector<std::string> untried = {};
};

struct Choice {
  Option option;
  double seconds = 0;
  /// The fewest executions at which it has taken no longer in all than `Advice::quickest_start`.
  /// It is 0 if it is never behind, and empty if it ends up behind.
  std::optional<Size> repaid_after;
  double uncertainty = 0;
  /// The others of its kind whose times are within noise of its own.
  std::vector<Option> ties = {};
};

/// Each is empty if no variant was right on such a shape, or if one with an unreliable time could
/// be the fastest.
struct Advice {
  std::optional<Choice> exact;
  std::optional<Choice> padded;
  /// What has a first result soonest, on the exact size if any variant takes that.
  std::optional<Choice> quickest_start;
  /// Those with such times.
  std::vector<Option> undecided_exact = {};
  std::vector<Option> undecided_padded = {};

  /// The exact size's time over the padded one's.
  [[nodiscard]] std::optional<double> gain() const;
  /// Whether the gain is more than two measurements of one thing may differ by.
  [[nodiscard]] bool padding_pays() const;
};

/// `span` is the time to go by: "execute" or "end_to_end".
Advice advise(const std::vector<Option>& options, const std::string& span);

}  // namespace fftarena::fft
