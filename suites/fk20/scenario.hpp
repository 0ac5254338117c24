#pragma once

#include <memory>
#include <string>

#include <fftarena/interface.hpp>

#include "suites/fk20/setup.hpp"

namespace fftarena::fk20 {

/// A case: a problem, and what the user's files give it.
struct Scenario {
  Problem problem;
  /// Empty unless they are the user's.
  std::vector<std::uint8_t> blobs;
  std::shared_ptr<const KnownSetup> setup;
};

/// Reads and checks the files too. Throws UsageError.
Scenario read_scenario(const std::string& text, const Strings& inputs);

/// The canonical spelling.
std::string to_string(const Problem& problem);

}  // namespace fftarena::fk20
