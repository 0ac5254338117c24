#pragma once

#include "suites/fk20/setup.hpp"
#include "suites/fk20/vector_file.hpp"

namespace fftarena::fk20 {

/// Holds a file's output, if it has one, to the reference, and throws UsageError if they differ.
/// Every answer is unique, so a variant that then agrees with the reference agrees with the file.
/// Returns whether the batch holds, for `verify`.
bool check_vectors(const VectorFile& file, const KnownSetup& setup);

}  // namespace fftarena::fk20
