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

/// What a suite of real numbers runs in: the precisions that were asked for, or else a file's
/// `own`, or else both. Throws UsageError for `exact`.
std::vector<Precision> real_precisions(const std::vector<Precision>& asked,
                                       std::optional<Precision> own);

}  // namespace fftarena
