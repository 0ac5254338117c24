#pragma once

#include <optional>

#include <fftarena/interface.hpp>
#include <fftarena/npy.hpp>

#include "suites/lattice/scenario.hpp"

namespace fftarena::lattice {

/// The user's own inputs. Everything here throws UsageError.
struct Files {
  /// Checks what each file's header says.
  explicit Files(const Strings& paths);

  /// The precision of the first file that is given: waves, period, cell or fill.
  [[nodiscard]] std::optional<Precision> precision() const;

  /// Reads every value of every file, and checks it.
  void check_values() const;

  std::optional<NpyArray> cell;
  std::optional<NpyArray> waves;
  std::optional<NpyArray> period;
  std::optional<NpyArray> fill;
};

/// Completes a case from the files and the defaults, and checks that they agree.
Scenario make_scenario(const Notation& notation, const Files& files, Precision precision);

}  // namespace fftarena::lattice
