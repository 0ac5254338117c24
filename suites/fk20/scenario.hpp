#pragma once

#include <memory>
#include <string>

#include <fftarena/interface.hpp>

#include "suites/fk20/batch.hpp"
#include "suites/fk20/setup.hpp"

namespace fftarena::fk20 {

/// A case: a problem, and what the user's files give it.
struct Scenario {
  Problem problem;
  /// Empty unless they are the user's.
  std::vector<std::uint8_t> blobs = {};
  std::shared_ptr<const KnownSetup> setup = {};
  /// The user's, for `verify`, and the reference's answer for it.
  std::optional<Batch> batch = {};
  bool batch_holds = false;
  /// The canonical spelling.
  std::string key = {};
};

/// Reads and checks the files too. Throws UsageError.
Scenario read_scenario(const std::string& text, const Strings& inputs);

}  // namespace fftarena::fk20
