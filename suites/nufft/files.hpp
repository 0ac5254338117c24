#pragma once

#include <optional>

#include <fftarena/interface.hpp>
#include <fftarena/npy.hpp>

#include "suites/nufft/scenario.hpp"

namespace fftarena::nufft {

/// The user's arrays.
struct Files {
  Files() = default;
  /// By input name. Throws UsageError.
  explicit Files(const Strings& paths);

  /// The highest precision among the files; empty if there are no files.
  [[nodiscard]] std::optional<Precision> precision() const;

  /// Throws UsageError at the first value that is not finite, or that the precision cannot carry.
  void check_values(const Problem& problem) const;

  std::optional<NpyArray> points;
  std::optional<NpyArray> values;
  std::optional<NpyArray> targets;
};

/// Completes a case from the files and the defaults, and checks each against the other. Throws
/// UsageError.
Scenario make_scenario(Notation notation, const Files& files, Precision precision);

/// The batch has an axis if it has several members, or if the user's values have one for it.
Shape output_shape(const Problem& problem, const Files& files);

}  // namespace fftarena::nufft
