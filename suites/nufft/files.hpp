#pragma once

#include <optional>

#include <fftarena/interface.hpp>

#include "suites/nufft/point_file.hpp"

namespace fftarena::nufft {

/// The user's arrays.
struct Files {
  Files() = default;
  /// By input name. `rank` is the case's, if it gives one. Throws UsageError.
  Files(const Strings& paths, std::optional<int> rank);

  /// The highest precision among the files; empty if there are no files.
  [[nodiscard]] std::optional<Precision> precision() const;

  /// Throws UsageError at the first value that is not finite, or that the precision cannot carry.
  void check_values(const Problem& problem) const;

  /// Whether the batch is the last axis of the values, as MATLAB and BART have it.
  [[nodiscard]] bool has_batch_last(const Problem& problem) const;

  std::optional<PointFile> points;
  std::optional<NpyArray> values;
  std::optional<PointFile> targets;
};

/// Completes a case from the files and the defaults, and checks each against the other. Throws
/// UsageError.
Scenario make_scenario(Notation notation, const Files& files, Precision precision);

/// The batch has the first axis if it has several members, or if the user's values have one for it.
/// Values at the user's points or targets are arranged as those are.
Shape output_shape(const Problem& problem, const Files& files);

}  // namespace fftarena::nufft
