#pragma once

#include <fftarena/npy.hpp>

#include "suites/fft/syntax.hpp"

namespace fftarena::fft {

/// The problem that a case means for the user's array: sizes that it leaves out come from the
/// array. Throws UsageError if the two do not go together.
Scenario scenario_for_array(Syntax syntax, const NpyArray& array, Precision precision);

/// Throws UsageError for values on which no implementation could be judged fairly.
void check_values(const Scenario& scenario, const NpyArray& array);

}  // namespace fftarena::fft
