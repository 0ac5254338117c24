#pragma once

#include <filesystem>

#include "harness/core/json.hpp"

namespace fftarena {

/// The context with which an `earlier` run goes on. Throws UsageError, naming each difference, if a
/// run with the `fresh` context would not have written the same kind of records.
Json resumed_context(Json earlier, const Json& fresh, const std::filesystem::path& folder);

/// From now on, Ctrl-C or SIGTERM says how to go on before it ends the process, and a limit on the
/// size of files is an error like a full disk.
void prepare_for_interruption(const std::filesystem::path& folder);

}  // namespace fftarena
