#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fftarena/runtime/precision.hpp>

namespace fftarena {

std::string to_string(Precision precision);

/// Throws UsageError.
Precision parse_precision(std::string_view text);

/// The precisions that a floating-point suite runs in: those `asked` for, or else an input file's
/// `own`, or else f32 and f64. Throws UsageError if `exact` was asked for.
std::vector<Precision> real_precisions(const std::vector<Precision>& asked,
                                       std::optional<Precision> own);

}  // namespace fftarena
